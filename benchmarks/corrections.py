"""How many of the lines that maintainers later corrected `check` flags, and how early `audit` lists them.

    python -m benchmarks.corrections DATA CLONES [--only NAME] [--list]

DATA is a folder with `corrections.jsonl`. CLONES has a clone of each repository, at `OWNER/NAME`. The clones are
switched from commit to commit, so use scratch copies. Each file is checked where its line is still wrong, and again
after the correction, where an alert on the maintainers' new lines counts as a false alarm.
"""

import argparse
import json
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.tables import table
from mdmem import Store

QUEUE = 20


def git(clone, *arguments):
    # A copy that lacks its largest files exits 1 after checking out the rest.
    return subprocess.run(["git", "-C", clone, *arguments], capture_output=True, text=True, check=False).stdout


def alerts_at(clone, commit, paths):
    git(clone, "checkout", "-qf", "--detach", commit)
    findings = Store.open(clone).check([path for path in paths if (clone / path).is_file()]).findings
    return [each for each in findings if each.alert]


def replacing_lines(clone, row):
    """The lines that the correction wrote in the hunk that held the wrong line."""
    diff = git(clone, "diff", "-U0", row["commit"], row["fix"], "--", row["path"])
    for old, removed, new, added in re.findall(r"(?m)^@@ -(\d+),?(\d*) \+(\d+),?(\d*)", diff):
        if int(old) <= row["line"] < int(old) + int(removed or 1):
            return {(row["path"], line) for line in range(int(new), int(new) + int(added or 1))}
    return set()


def measure(clone, rows):
    """Fill in each row's `alerts` and `rank`. Return the corrected lines, and the alerts on them."""
    paths = list(dict.fromkeys(row["path"] for row in rows))
    alerts = alerts_at(clone, rows[0]["commit"], paths)
    queues = {path: [each.line for each in Store.open(clone).audit([path], limit=QUEUE).claims] for path in paths}
    for row in rows:
        row["alerts"] = [each for each in alerts if (each.path, each.line) == (row["path"], row["line"])]
        row["is_queued"] = row["line"] in queues[row["path"]]
    corrected = set().union(*(replacing_lines(clone, row) for row in rows))
    after = alerts_at(clone, rows[0]["fix"], paths) if corrected else []
    return corrected, [each for each in after if (each.path, each.line) in corrected]


def summary(rows):
    severities = Counter(min(each.severity for each in row["alerts"]) for row in rows if row["alerts"])
    shares = (severities.total(), sum(row["is_queued"] for row in rows))
    return [
        str(len(rows)),
        str(severities["high"]),
        str(severities["low"]),
        *(f"{n} ({n / len(rows):.0%})" for n in shares),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--only", default="", help="measure the repositories whose name has this")
    parser.add_argument("--list", action="store_true", help="show each line, and each alert on a corrected line")
    options = parser.parse_args()
    rows = map(json.loads, (options.data / "corrections.jsonl").read_text(encoding="utf-8").splitlines())
    rows = [row for row in rows if options.only in row["repo"]]
    by_commit, by_kind, corrected, alarms = defaultdict(list), defaultdict(list), 0, 0
    for row in rows:
        by_commit[row["repo"], row["commit"], row["fix"]].append(row)
        by_kind[row["kind"]].append(row)
    for (repository, _, _), group in by_commit.items():
        lines, false = measure(options.clones.resolve() / repository, group)
        corrected, alarms = corrected + len(lines), alarms + len({(each.path, each.line) for each in false})
        for row in group if options.list else ():
            found = "; ".join(each.alert.message for each in row["alerts"]) or "-"
            print(f"{repository} {row['path']}:{row['line']} {row['subject']!r} queued={row['is_queued']}: {found}")
        for each in false if options.list else ():
            print(f"{repository} {each.path}:{each.line} after the correction: {each.alert.message}")
    kinds = ([kind, *summary(each)] for kind, each in [*sorted(by_kind.items()), ("all", rows)])
    print(table(["kind", "lines", "high", "low", "flagged", f"among the first {QUEUE} of the audit"], kinds))
    print(f"Of the {corrected} lines that the maintainers wrote in their place, {alarms} get an alert.")


if __name__ == "__main__":
    main()
