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

_LIGHT = """
abl actual add alreadi alway anoth anyon anyth around ask back bad best better big bit call case chang come differ easi
either els enough even ever everi everyth exampl explain far feel find fine first get give go good great happen help
howev instead keep kind know last later less let like littl long look lot make mani may mayb mean mention much need
never new next now often ok okay one part peopl pleas possibl put quit rather realli reason right run say see seem sever
show sinc someon someth soon start still sure take tell thank thing think though time today tri two us use usual via
want way well whether within without work write yes yet
"""
LIGHT_TERMS = frozenset(_LIGHT.split())
"""Stems of words that any request may hold. A small store has too little text to show that they are common."""
