"""What search knows of English beyond its stemmer."""

import functools

from .. import tokens

FUNCTION_WORDS = frozenset(
    b"""a about after all also am an and any are as at be because been before being but by can could
    d did do does doing done for from had has have having he her here hers him his how i if in into
    is it its just ll m me might my of on or our re s shall she should so some such t than that the
    their them then there these they this those to us ve was we were what when where which while
    who whom whose why will with would you your""".split()
)
"""Left out of a query that has other words. They stay in the index."""

ASKING_WORDS = frozenset(
    b"""ask describe discuss explain happen kind know mention say summarize summarise talk tell
    think""".split()
)
"""In a question, these and their forms say that something is wanted, and hardly what."""

# Each base form with the forms that a stemmer cannot trace to it. Forms that are as often words of
# their own (bit, left, rose) are not listed.
_IRREGULAR = """become became, begin began begun, break broke broken, bring brought, build built,
buy bought, catch caught, child children, choose chose chosen, come came, die dying, draw drew
drawn, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
fight fought, find found, fly flew flown, foot feet, forget forgot forgotten, freeze froze frozen,
get got gotten, give gave given, go went gone goes, grow grew grown, hang hung, hear heard, hide
hid hidden, hold held, index indices, keep kept, know knew known, lead led, lend lent, lie lying,
lose lost, make made, man men, mean meant, meet met, mouse mice, pay paid, ride rode ridden, run
ran, say said, see saw seen, seek sought, sell sold, send sent, shoot shot, sing sang sung, sit
sat, sky skies, sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen,
swim swam, take took taken, teach taught, tell told, think thought, throw threw thrown, tie tying,
tooth teeth, understand understood, wake woke, wear wore worn, win won, woman women, write wrote
written"""

# How programmers shorten words.
_SHORTENED = """application app apps, argument arg args, array arr, attribute attr attrs,
authentication auth, average avg, boolean bool, button btn, calculate calc, character char chars,
column col cols, command cmd, configuration config cfg conf, connection conn, context ctx, database
db, dataframe df, delete del, dependency dep deps, dictionary dict dicts, directory dir dirs,
document doc docs, element elem, environment env, error err, execute exec, function func fn, image
img, index idx, initialize init, integer int ints, length len, library lib libs, list lst, maximum
max, message msg, minimum min, number num, object obj, package pkg, parameter param params, password
pwd passwd, previous prev, repository repo repos, request req, response resp, sequence seq, source
src, string str, temporary tmp, text txt, value val vals, variable var vars"""


def is_common(word: bytes) -> bool:
    """o200k has a token for each common word, and so serves as a dictionary."""
    return tokens.count(" " + word.decode().lower()) == 1


@functools.cache
def base_forms() -> dict[bytes, bytes]:
    return _bases(_IRREGULAR) | _bases(_SHORTENED)


@functools.cache
def short_forms() -> frozenset[bytes]:
    return frozenset(_bases(_SHORTENED))


def _bases(listed: str) -> dict[bytes, bytes]:
    families = map(bytes.split, listed.encode().split(b","))
    return {form: base for base, *forms in families for form in forms}
