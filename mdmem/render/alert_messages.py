"""The words for each event that raises an alert. `Alert.message` comes from here, and no code reads it."""

from collections.abc import Callable

from mdmem.model.alerts import Alert, Event

_LONGEST_TITLE = 72


def alert_message(alert: Alert) -> str:
    return _WORDINGS[alert.event](alert)


def _gone(alert: Alert) -> str:
    when = " in changes not yet committed" if alert.event == "gone uncommitted" else _since(alert)
    successor = f", and {'is now' if alert.certain else 'may now be'} `{alert.new}`" if alert.new else ""
    return f"`{alert.old}` is gone{when}{successor}"


def _since(alert: Alert) -> str:
    title = alert.commit_title
    title = title if len(title) <= _LONGEST_TITLE else title[: _LONGEST_TITLE - 1] + "…"
    return f' since {alert.commit[:7]} "{title}" ({alert.commit_day})' if alert.commit else ""


def _changed_value(alert: Alert) -> str:
    if alert.label == "return":
        now = f"now returns {alert.new}"
    elif alert.label and f".{alert.symbol}".endswith(f".{alert.label}"):
        now = f"is now {alert.new}"
    else:
        now = f"now has {alert.new}" + (f" for `{alert.label}`" if alert.label else "")
    return f"says {alert.old}; {_code(alert)} {now}"


def _forbidden(alert: Alert) -> str:
    reason = f" Why: {alert.old}" if alert.old else ""
    return f'`{alert.subject}` is forbidden by "{alert.label}".{reason}'


def _code(alert: Alert) -> str:
    return f"`{alert.symbol}`" if alert.symbol else alert.tie or alert.path


def _successor(alert: Alert, opening: str) -> str:
    return f"{opening} {alert.replacement}" if alert.replacement else ""


_WORDINGS: dict[Event, Callable[[Alert], str]] = {
    "gone": _gone,
    "gone uncommitted": _gone,
    "value changed": _changed_value,
    "value lost": lambda alert: f"says {alert.old}, which {_code(alert)} no longer has",
    "name lost": lambda alert: f"names `{alert.subject}`, which {_code(alert)} no longer has",
    "word lost": lambda alert: f'says "{alert.subject}"; {_code(alert)} no longer has `{alert.label}`',
    "missing": lambda alert: f"{alert.tie} is missing{_successor(alert, ', and may now be')}",
    "moved": lambda alert: f"{alert.tie} has moved to {alert.replacement}",
    "changed": lambda alert: f"{alert.tie} has changed{_successor(alert, ' and moved to')}",
    "rewritten": lambda alert: f"{alert.tie} was mostly rewritten",
    "not compared": lambda alert: (
        f"{alert.tie} has changed, and could not be compared: git's history here lacks the old code"
    ),
    "forbidden": _forbidden,
    "expired": lambda alert: f"stale since {alert.subject}",
    "conflict": lambda alert: f'may disagree with {alert.subject} "{alert.new}"',
}
