"""Words that say nothing of a text's subject: articles, pronouns, auxiliaries, question words, common connectives."""

_ENGLISH = """
a about above after again against all also am an and any are aren't as at be because been before being below between
both but by can can't cannot could couldn't did didn't do does doesn't doing don't during each few for from further had
hadn't has hasn't have haven't having he her here hers herself him himself his how i i'd i'll i'm i've if in into is
isn't it it's its itself just let's me might more most must my myself no nor not of on once only or other our ours
ourselves own same shall she should shouldn't so some such than that that's the their theirs them themselves then there
there's these they they're this those through to too until very was wasn't we we're we've were weren't what what's when
where which while who whom whose why will with won't would wouldn't you you're you've your yours yourself
"""
_RUSSIAN = "а бы в во вы да для до же за и из к как ли мы на не но о об он она они от по почему с со то у что это я"

STOP_WORDS = frozenset(f"{_ENGLISH} {_RUSSIAN}".split())
