"""English forms that no stemmer leads back to their word: "choose" must find "chose", and "timeout" "timed out"."""

_FORMS = """
begin:began:begun become:became break:broke:broken bring:brought build:built buy:bought catch:caught child:children
choose:chose:chosen come:came draw:drew:drawn drive:drove:driven eat:ate:eaten fall:fell:fallen feel:felt find:found
fly:flew:flown forbid:forbade:forbidden forget:forgot:forgotten freeze:froze:frozen get:got:gotten give:gave:given
go:goes:went:gone grow:grew:grown hang:hung hear:heard hide:hid:hidden hold:held index:indices keep:kept know:knew:known
learn:learnt lose:lost make:made mean:meant meet:met override:overrode:overridden overwrite:overwrote:overwritten
pay:paid rebuild:rebuilt rewrite:rewrote:rewritten run:ran say:said see:saw:seen sell:sold send:sent show:shown
sleep:slept speak:spoke:spoken spend:spent steal:stole:stolen take:took:taken teach:taught tell:told think:thought
throw:threw:thrown understand:understood win:won write:wrote:written
"""

BASE_FORMS = {form: group.partition(":")[0] for group in _FORMS.split() for form in group.split(":")[1:]}

_PHRASAL_VERBS = """
back:up check:out clean:up fail:over fall:back hand:off hand:over log:in log:out look:up opt:in opt:out roll:back
roll:out set:up shut:down sign:in sign:up start:up tear:down time:out work:around
"""

PHRASAL_VERBS = [tuple(pair.split(":")) for pair in _PHRASAL_VERBS.split()]
"""Those that are written as one word when they are nouns."""
