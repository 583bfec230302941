"""Builds the stores and queries that speed is measured on, from the text of the retrieval sets."""

import ast
import json
import random
import re
import shutil
import sysconfig
import uuid
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from benchmarks.datasets import Dataset
from benchmarks.processes import git, mdmem, run

NOTE_WORDS = 200
EXTRACTS = 1000
TIED_QUERY = ["helper", "behaviour", "guarantee"]
_TIED_MODULES = (
    "calendar",
    "difflib",
    "filecmp",
    "glob",
    "gzip",
    "pprint",
    "shutil",
    "tempfile",
    "textwrap",
    "uuid",
)
_TYPES = ("note", "decision", "bugfix", "discovery", "pattern")
_COMMONEST_WORDS = 100
_FIRST_DAY = datetime(2024, 1, 1, tzinfo=UTC)


class Corpus:
    """Everything is seeded, and a finished store in `work` is used again."""

    def __init__(self, datasets: list[Dataset], work: Path) -> None:
        self.work = work
        self._texts = [document["text"].split() for dataset in datasets for document in dataset.documents]
        self._texts = [words for words in self._texts if words]
        counts = Counter(word.lower() for words in self._texts for word in words if word.isascii() and word.isalpha())
        self._vocabulary = dict(counts.most_common()[_COMMONEST_WORDS:])

    def query(self, length: int, seed: int) -> list[str]:
        """Words drawn as often as the text uses them, but for the commonest, which every engine would drop."""
        return random.Random(seed).choices(list(self._vocabulary), list(self._vocabulary.values()), k=length)

    def store(self, size: int, name: str = "notes") -> Path:
        store = self.work / f"{name}-{size}"
        if not (store / ".git" / "benchmark-ready").exists():
            click.echo(f"writing {store}", err=True)
            (store / "memories").mkdir(parents=True, exist_ok=True)
            git(store, "init", "--initial-branch=main")
            run(mdmem(store, "init"))
            for number in range(size):
                self._write_note(store, number)
            git(store, "add", ".")
            git(store, "commit", "--allow-empty", "-m", "Add the notes")
            (store / ".git" / "benchmark-ready").touch()
        return store

    def store_with_ties(self, size: int) -> Path:
        """Ten more notes, which are the hits for TIED_QUERY. Each is tied to a function in a file of its own."""
        store = self.store(size, "tied")
        (store / "src").mkdir(exist_ok=True)
        for module in _TIED_MODULES:
            if any(store.glob(f"memories/*-{'-'.join(TIED_QUERY)}-{module}-*")):
                continue
            source = Path(shutil.copy(Path(sysconfig.get_path("stdlib"), f"{module}.py"), store / "src"))
            function = next(node.name for node in ast.parse(source.read_bytes()).body if type(node) is ast.FunctionDef)
            body = self._prose(random.Random(module), NOTE_WORDS)
            title = " ".join([*TIED_QUERY, module])
            run(mdmem(store, "add", title, f"--body={body}", "--file", f"src/{module}.py#{function}"))
            git(store, "add", ".")
            git(store, "commit", "-m", f"Tie a note to {module}")
        return store

    def store_with_extracts(self, size: int) -> Path:
        """The same notes, and the extracts of a thousand Claude Code sessions of twenty turns."""
        store = self.store(size, "sessions")
        home = store / ".git" / "benchmark-home"
        if not (home / "synced").exists():
            transcripts = home / "claude" / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(store))
            transcripts.mkdir(parents=True, exist_ok=True)
            for number in range(EXTRACTS):
                self._write_transcript(transcripts, store, number)
            # The agents' real folders stay out of reach.
            elsewhere = dict.fromkeys(["HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME", "CODEX_HOME"], str(home))
            run(mdmem(store, "sessions", "sync", transcripts), CLAUDE_CONFIG_DIR=str(home / "claude"), **elsewhere)
            (home / "synced").touch()
        return store

    def _prose(self, chance: random.Random, length: int) -> str:
        """Paragraphs of up to fifty words, each from a random place, so that no two notes are near copies."""
        paragraphs = []
        while length > 0:
            words = chance.choice(self._texts)
            start = chance.randrange(max(len(words) - 50, 1))
            paragraphs.append(words[start : start + min(50, length)])
            length -= len(paragraphs[-1])
        return "\n\n".join(" ".join(words) for words in paragraphs)

    def _write_note(self, store: Path, number: int) -> None:
        chance = random.Random(number)
        id_ = chance.choice("abcdefgh") + "".join(chance.choices("abcdefghjkmnpqrstvwxyz234567", k=11))
        created = _FIRST_DAY + timedelta(minutes=chance.randrange(1_000_000))
        title = " ".join(re.findall(r"\w+", self._prose(chance, 20))[:7])[:60] or "Note"
        tags = ", ".join(f"topic-{chance.randrange(50)}" for _ in range(2))
        header = f'id: {id_}\ntitle: "{title}"\ntype: {chance.choice(_TYPES)}\ncreated: {created.isoformat()}'
        name = f"{created:%Y-%m-%d-%H%M}-{title.lower().replace(' ', '-')}-{id_[:6]}.md"
        text = f"---\n{header}\ntags: [{tags}]\n---\n\n{self._prose(chance, NOTE_WORDS)}\n"
        (store / "memories" / name).write_bytes(text.encode())

    def _write_transcript(self, folder: Path, store: Path, number: int) -> None:
        chance = random.Random(f"session {number}")
        session, parent = str(uuid.UUID(int=chance.getrandbits(128))), None
        lines = []
        for turn in range(20):
            role = "assistant" if turn % 2 else "user"
            text = self._prose(chance, 120 if turn % 2 else 30)
            record = {
                "type": role,
                "uuid": str(uuid.UUID(int=chance.getrandbits(128))),
                "parentUuid": parent,
                "sessionId": session,
                "cwd": str(store),
                "gitBranch": "main",
                "timestamp": (_FIRST_DAY + timedelta(hours=number, minutes=turn)).isoformat(),
                "message": {"role": role, "content": [{"type": "text", "text": text}]},
            }
            parent = record["uuid"]
            lines.append(json.dumps(record) + "\n")
        (folder / f"{session}.jsonl").write_text("".join(lines), encoding="utf-8")
