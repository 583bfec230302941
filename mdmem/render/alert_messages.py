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


def _place(alert: Alert) -> str:
    return f"{alert.path}:{alert.path_line}" if alert.path_line else alert.path or "the top folder"


def _nearest(alert: Alert) -> str:
    return f"; {'it is now' if alert.certain else 'there is'} `{alert.new}`" if alert.new else ""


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
    "no target": lambda alert: f"the link to `{alert.subject}` leads nowhere{_nearest(alert)}",
    "no anchor": lambda alert: f"{alert.path} has no heading `#{alert.old}`{_nearest(alert)}",
    "no line": lambda alert: f"`{alert.subject}` is past the end: {alert.path} has {alert.new} lines",
    "not in folder": lambda alert: f"lists `{alert.subject}`, which is not in {_place(alert)}{_nearest(alert)}",
    "left folder": lambda alert: f"lists `{alert.subject}`, which left {_place(alert)}{_since(alert)}{_nearest(alert)}",
    "left collection": lambda alert: f"lists `{alert.subject}`, which {_place(alert)} no longer has",
    "members lacking": lambda alert: f"listed all of {_place(alert)}, which has since gained {alert.new}",
    "source differs": lambda alert: f"says {alert.label} {alert.old}; {_place(alert)} has {alert.new}",
    "count differs": lambda alert: f"says {alert.old} {alert.label}; {_place(alert)} now holds {alert.new}",
    "dependency gone": lambda alert: f"names `{alert.subject}`, which {alert.path} no longer lists",
    "heading gone": lambda alert: f'quotes the heading "{alert.subject}", which {alert.path} no longer has',
    "nowhere": lambda alert: f"`{alert.old}` is nowhere in the repository{_nearest(alert)}",
    "not a member": lambda alert: f"`{alert.symbol}` in {_place(alert)} has no `{alert.old}`{_nearest(alert)}",
    "not a parameter": lambda alert: f"`{alert.symbol}` in {_place(alert)} takes no `{alert.old}`{_nearest(alert)}",
    "unlike its siblings": lambda alert: (
        f"`{alert.old}` is nowhere in the code, though the rest of its list is in {_place(alert)}{_nearest(alert)}"
    ),
}
