"""`sessions sync`: an extract for each transcript that is new or has changed."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mdmem.model.errors import InvalidInputError
from mdmem.model.version import __version__
from mdmem.reader.reader import Reader
from mdmem.sessions.discovery import READERS, discover, named, source_of, why_unknown
from mdmem.sessions.extract import Extractor
from mdmem.sessions.extract_writer import ExtractWriter, Outcome
from mdmem.sessions.ledger import LastRead, Ledger, digest, open_ledger
from mdmem.sessions.places import Places
from mdmem.sessions.reports import Saved, SyncReport
from mdmem.sessions.transcript import Session, modified
from mdmem.writing.fields import Fields

_NO_DIALOGUE = "no prompt or reply"
_UNREADABLE = "unreadable"
_MOST_NAMED = 3


def sync(reader: Reader, paths: Sequence[Path]) -> SyncReport:
    workspace = reader.workspace
    places = Places(workspace.root, workspace.require_repo("Keeping sessions private"))
    unreadable: dict[Path, str] = {}
    files = named([workspace.cwd / path for path in paths]) if paths else list(discover(places, unreadable))
    with open_ledger(workspace) as ledger:
        run = _Run(reader, places, ledger, by_name=bool(paths))
        for number, file in enumerate(files, 1):
            try:
                run.visit(file)
            except (OSError, InvalidInputError) as error:
                unreadable[file] = getattr(error, "strerror", None) or str(error)
            if workspace.progress:
                workspace.progress("Reading transcripts", number, len(files))
        if not paths:
            ledger.transcripts = {name: entry for name, entry in ledger.transcripts.items() if Path(name).exists()}
    if run.saved:
        reader.refresh()
    return run.report(unreadable)


class _Run:
    def __init__(self, reader: Reader, places: Places, ledger: Ledger, *, by_name: bool) -> None:
        self._ledger, self._by_name = ledger, by_name
        self._fields = Fields(reader, private=True)
        self._extractor = Extractor(places, self._fields.without_secrets)
        self._writer = ExtractWriter(reader, ledger, restore=by_name)
        # A new release may read more, and a new pattern must reach the extracts that exist.
        self._rules = digest(f"{__version__} {reader.workspace.config.redact_patterns}")
        self._outcomes: Counter[Outcome] = Counter()
        self._silent: dict[Path, str] = {}
        self._damaged: dict[Path, str] = {}
        self.saved: list[Saved] = []

    def visit(self, path: Path) -> None:
        if not path.is_file():
            raise OSError("not a regular file")
        status = path.stat()
        signature = f"{status.st_size} {status.st_mtime_ns} {self._rules}"
        reading = self._ledger.transcripts.get(str(path))
        outcome: Outcome = "unchanged"
        if (
            not reading
            or reading.signature != signature
            or (self._by_name and not all(map(self._writer.has, reading.extracts)))
        ):
            warned = len(self._writer.warnings)
            extracts, outcome = self._read(path)
            # An extract that was held back is tried, and mentioned, again.
            reading = LastRead(signature if len(self._writer.warnings) == warned else "", extracts)
            self._ledger.transcripts[str(path)] = reading
        if reading.extracts:
            self._outcomes[outcome] += 1
        else:
            self._silent[path] = _NO_DIALOGUE

    def _read(self, path: Path) -> tuple[list[str], Outcome]:
        if not path.stat().st_size:
            return [], "unchanged"
        if not (source := source_of(path)):
            raise InvalidInputError(why_unknown(path))
        session = Session(source)
        outcomes: dict[str, Outcome] = {}
        for draft in self._extractor.drafts(session, READERS[source](path, session), modified(path)):
            outcomes[draft.id], memory = self._writer.keep(draft)
            if outcomes[draft.id] != "unchanged":
                self.saved.append(Saved.of(memory))
        if session.damaged_records:
            self._damaged[path] = f"{session.damaged_records} skipped"
        kinds = set(outcomes.values())
        return list(outcomes), "updated" if len(kinds) > 1 else next(iter(kinds), "unchanged")

    def report(self, unreadable: dict[Path, str]) -> SyncReport:
        warnings = [
            *self._fields.warnings,
            *_listed("could not be read", unreadable),
            *_listed("gave no extract", self._silent if self._by_name else {}),
            *_listed("had lines that are not JSON", self._damaged),
            *(f"{gap}: {count}." for gap, count in self._extractor.gaps.items()),
            *self._writer.warnings,
        ]
        return SyncReport(
            added=self._outcomes["added"],
            updated=self._outcomes["updated"],
            unchanged=self._outcomes["unchanged"],
            skipped=dict(+Counter({_NO_DIALOGUE: len(self._silent), _UNREADABLE: len(unreadable)})),
            extracts=tuple(self.saved),
            redacted=tuple(self._fields.redacted),
            warnings=tuple(warnings),
        )


def _listed(trouble: str, files: dict[Path, str]) -> list[str]:
    names = [f"{path} ({detail})" for path, detail in files.items()]
    more = f", and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    subject = "1 file" if len(names) == 1 else f"{len(names)} files"
    return [f"{subject} {trouble}: {', '.join(names[:_MOST_NAMED])}{more}."] if names else []
