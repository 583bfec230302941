"""Peak memory of `mdmem sessions sync` on one large generated transcript.

python -m benchmarks.transcripts [--megabytes 1024] [SHAPE...]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import accumulate, count
from pathlib import Path
from string import ascii_lowercase
from typing import Any

TIME = "2026-03-01T09:00:00Z"
RANDOM = random.Random(1)
WORDS = ["".join(RANDOM.choices(ascii_lowercase, k=RANDOM.randint(3, 9))) for _ in range(20_000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def prose(words: int) -> str:
    return " ".join(RANDOM.choices(WORDS, cum_weights=ZIPF, k=words))


OUTPUT = prose(6000)


def claude(kind: str, content: Any) -> str:
    record = {"type": kind, "sessionId": "large", "cwd": "/app", "timestamp": TIME, "message": {"content": content}}
    return json.dumps(record) + "\n"


def codex(kind: str, **payload: Any) -> str:
    return json.dumps({"timestamp": TIME, "type": kind, "payload": payload}) + "\n"


def claude_turn(number: int) -> str:
    edit = {"type": "tool_use", "id": str(number), "name": "Edit", "input": {"file_path": f"/app/{number % 500}.py"}}
    reply = [{"type": "text", "text": prose(100)}, edit]
    result = [{"type": "tool_result", "tool_use_id": str(number), "content": OUTPUT}]
    return claude("user", prose(25)) + claude("assistant", reply) + claude("user", result)


def codex_turn(number: int) -> str:
    return (
        codex("event_msg", type="user_message", message=prose(25))
        + codex("response_item", type="function_call_output", call_id=str(number), output=OUTPUT)
        + codex("event_msg", type="agent_message", message=prose(100))
    )


def copilot_turn(number: int) -> str:
    response = [{"kind": "thinking", "value": OUTPUT}, {"value": prose(100)}]
    return json.dumps({"requestId": str(number), "message": {"text": prose(25)}, "response": response}) + ","


# What opens the file, what repeats, and what closes it.
SHAPES: dict[str, tuple[str, Callable[[int], str], str]] = {
    "claude-code": ("", claude_turn, ""),
    "codex": (codex("session_meta", id="large", cwd="/app"), codex_turn, ""),
    "copilot": ('{"sessionId": "large", "requests": [', copilot_turn, "{}]}"),
    "one-line": (
        claude("user", "Read the logs")
        + '{"type": "user", "message": {"content": [{"type": "tool_result", "content": [',
        lambda _: json.dumps({"type": "text", "text": OUTPUT}) + ",",
        "{}]}]}}\n",
    ),
    "dialogue": ("", lambda _: claude("user", prose(250)) + claude("assistant", prose(1000)), ""),
}


def pieces(shape: str, size: int) -> Iterator[str]:
    opening, turn, closing = SHAPES[shape]
    yield opening
    for number in count():
        yield (piece := turn(number))
        if (size := size - len(piece)) <= 0:
            break
    yield closing


def measure(shape: str, megabytes: int) -> str:
    with tempfile.TemporaryDirectory() as name:
        repo, transcript = Path(name, "repo"), Path(name, "transcript.jsonl")
        with transcript.open("w") as file:
            file.writelines(pieces(shape, megabytes << 20))
        subprocess.run(["git", "init", "-q", repo], check=True)
        command = [sys.executable, "-m", "mdmem", "-C", str(repo), "sessions", "sync", str(transcript)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | {"HOME": name})
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"the sync of {shape} failed.")
        extracts = sum(path.stat().st_size for path in repo.glob(".git/mdmem-private/sessions/*.md"))
    peak = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    seconds = usage.ru_utime + usage.ru_stime
    return f"{shape}: {megabytes} MiB read, {extracts >> 20} MiB extracted, peak {peak} MiB, {seconds:.0f} s of CPU"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--megabytes", type=int, default=1024)
    arguments = parser.parse_args()
    if unknown := set(arguments.shapes) - SHAPES.keys():
        parser.error(f"unknown shape {min(unknown)!r}. Use: {', '.join(SHAPES)}.")
    for shape in arguments.shapes or [shape for shape in SHAPES if shape != "dialogue"]:
        print(measure(shape, arguments.megabytes), flush=True)


if __name__ == "__main__":
    main()
