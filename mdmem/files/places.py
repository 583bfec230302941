"""What a file's path says of it: that it is a decision record, or an agent's rule, and which agents load it unasked."""

import re
from typing import NamedTuple

from mdmem.files.naming import stem

RULE_TYPE = "rule"
SKILL_TYPE = "skill"
"""A skill, a command or a role: what an agent loads when it is called for."""
_SKILL_FOLDER = re.compile(
    r"(?:.*?/)??(?:\.(?:claude|agents?|codex|cursor|gemini|github|kiro|opencode|windsurf|cline)/"
    r"(?:skills?|commands?|agents?|prompts|chatmodes)|\.(?:agent|windsurf)/workflows)(?=/)"
)
_DOCS_FOLDER = re.compile(r"(?:.*?/)??(?:docs?|documentation)(?=/)", re.IGNORECASE)
_GUIDE = re.compile(
    r"read[-_]?me|contribut(?:e|ing)|hacking|develop(?:ing|ment|ers?)|architecture|design|internals|conventions|testing"
    r"|releas(?:e|ing)|build(?:ing)?|install(?:ing|ation)?|maintain(?:ing|ers)|security|faq|troubleshooting|concepts"
    r"|glossary|runbook|onboarding|style|.*guide(?:lines)?",
    re.IGNORECASE,
)
_RECORD_FOLDER = re.compile(
    r"(?:\d+[-_ .]+|\.)?"
    r"(?:adrs?|(?:architectur(?:e|al)|design|tech(?:nical)?)?[-_ ]?decision(?:s|[-_ ]?records?|[-_ ]?logs?))",
    re.IGNORECASE,
)
RECORD_NAME = re.compile(r"adr(?:[-_ ]|(?=\d))", re.IGNORECASE)


class RulePlace(NamedTuple):
    """Where an agent keeps rules: a folder, which ends in a slash, or a file. Either may stand at any depth."""

    place: str
    owner: str
    loaded_by: tuple[str, ...]

    @property
    def is_folder(self) -> bool:
        return self.place.endswith("/")


_PLACES = (
    RulePlace(".cursor/rules/", "Cursor", ("cursor",)),
    RulePlace(".cursorrules", "Cursor", ("cursor", "cline")),
    RulePlace(".github/instructions/", "Copilot", ("copilot",)),
    RulePlace(".github/copilot-instructions.md", "Copilot", ("copilot",)),
    RulePlace(".claude/rules/", "Claude Code", ("claude",)),
    RulePlace(".claude/CLAUDE.md", "Claude Code", ("claude",)),
    RulePlace("CLAUDE.md", "Claude Code", ("claude", "cursor")),
    RulePlace("CLAUDE.local.md", "Claude Code", ("claude",)),
    RulePlace("GEMINI.md", "Gemini", ("gemini",)),
    RulePlace(".kiro/steering/", "Kiro", ("kiro",)),
    RulePlace(".clinerules/", "Cline", ("cline",)),
    RulePlace(".clinerules", "Cline", ("cline",)),
    RulePlace(".windsurf/rules/", "Windsurf", ("windsurf",)),
    RulePlace(".windsurfrules", "Windsurf", ("windsurf", "cline")),
    RulePlace("AGENTS.override.md", "Codex", ("codex",)),
    RulePlace("AGENTS.md", "", ("claude", "cline", "codex", "copilot", "cursor", "kiro", "windsurf")),
)
_BY_PLACE = {each.place: each for each in _PLACES}
_ANY_PLACE = re.compile(f"/({'|'.join(re.escape(each.place) + ('' if each.is_folder else '$') for each in _PLACES)})")
# Cursor's name for itself holds `vscode`, so it comes first.
_AGENTS = {
    "cursor": "cursor",
    "claude": "claude",
    "codex": "codex",
    "gemini": "gemini",
    "kiro": "kiro",
    "cline": "cline",
    "windsurf": "windsurf",
    "copilot": "copilot|vs ?code|visual studio",
}


def rule_place(path: str) -> tuple[RulePlace, str] | None:
    """The place of a rule file, and the folder that it speaks of: empty for the top, or else with a closing slash."""
    found = _ANY_PLACE.search(f"/{path}")
    return (_BY_PLACE[found[1]], path[: found.start()]) if found else None


def is_loaded_by(agent: str, path: str) -> bool:
    """Whether the agent reads this file by itself. An unknown agent is taken to read AGENTS.md and its like."""
    if (found := rule_place(path)) is None:
        return False
    # Cursor reads no plain markdown among its rules.
    if found[0].place == ".cursor/rules/" and not path.endswith(".mdc"):
        return False
    known = known_agent(agent)
    return known in found[0].loaded_by if known else not found[0].is_folder


def follows_imports(agent: str) -> bool:
    """Whether the agent also loads what a rule file names with `@path`."""
    return known_agent(agent) in ("claude", "gemini")


def known_agent(agent: str) -> str | None:
    return next((name for name, pattern in _AGENTS.items() if re.search(pattern, agent, re.IGNORECASE)), None)


def skill_folder(path: str) -> str | None:
    """The folder of an agent's skills, commands or roles that holds the file."""
    return found[0] if (found := _SKILL_FOLDER.match(path)) else None


def docs_folder(path: str) -> str | None:
    return found[0] if (found := _DOCS_FOLDER.match(path)) else None


def is_guide(path: str) -> bool:
    """Whether the file has a name that projects give their guides, such as `HACKING.md` or `README.rst`."""
    return bool(_GUIDE.fullmatch(stem(path)))


def record_folder(path: str) -> str | None:
    """The folder of decision records that holds the file."""
    names = path.split("/")[:-1]
    depth = next((index + 1 for index, name in enumerate(names) if _RECORD_FOLDER.fullmatch(name)), 0)
    return "/".join(names[:depth]) or None
