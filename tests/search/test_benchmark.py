import json
import subprocess
import sys
from pathlib import Path

import benchmarks


def test_the_quality_benchmark_measures_any_set_in_the_layout(tmp_path):
    documents = [
        {"id": "a", "group": "g", "title": "Queue", "date": "2024-01-01", "text": "We use SQS."},
        {"id": "b", "group": "g", "title": "", "date": "", "text": "Redis holds the cache."},
    ]
    queries = [
        {"id": "found", "group": "g", "query": "queue", "relevant": ["a"]},
        {"id": "missed", "group": "g", "query": "memcached", "relevant": ["b"]},
        {"id": "unanswerable", "group": "g", "query": "redis cluster failover drill", "relevant": []},
    ]
    (tmp_path / "tiny").mkdir()
    for name, records in (("corpus", documents), ("queries", queries)):
        (tmp_path / "tiny" / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    command = [sys.executable, "-m", "benchmarks", tmp_path, "--only", "quality", "--mode", "keyword"]
    tables = subprocess.check_output(command, cwd=Path(benchmarks.__file__).parent.parent, text=True)
    assert "| tiny | FTS5 | 50.0 | 50.0 | 50.0 |" in tables
    assert "| tiny | keyword | 50.0 | 50.0 | 50.0 |" in tables
    assert "| keyword | tiny | none | 100% of 1 | none | 0% of 1 |" in tables
