"""What a sentence does in a conversation: it proposes, accepts, assigns, decides or informs."""

import re
from collections.abc import Sequence

from . import english, information, prose
from .prose import Sentence

_REPLY_SENTENCES = 3  # an assent and its owner come within these
_SHORT = 8  # words; an assent or an owner takes no more
_BARE = 3  # words; a name with no more than these around it is an answer to "who?"
_REPORT_SENTENCES = 8  # a longer message is a report or a survey, of which only a part is proposed
_BEFORE, _AFTER = 2, 4  # sentences around the heart of a proposal that belong to it
_TOPICS = 3  # a sentence with fewer telling words is a courtesy

_EXACT = re.compile(r"`|\w_\w|\b[a-z]+[A-Z]|\w\.[a-z]{2}|[$£€¥]\d|\d%")  # code, a file or an amount


def is_concrete(text: str) -> bool:
    has_facts = information.quantities(text) or information.names(text)
    return bool(has_facts) or english.CALENDAR.within(text)


def has_substance(text: str) -> bool:
    return information.substance(prose.without(text, english.FILLER)) >= _TOPICS


def assigns(text: str) -> bool:
    """Whether it gives someone what was just spoken of."""
    is_said = english.ASSIGNING.within(text) and not text.endswith("?")
    return is_said and bool(information.names(text))


def opens_topic(sentence: Sentence) -> bool:
    return sentence.asks or bool(english.NEW_TOPIC.opening(sentence.text))


def decides(sentence: Sentence, at_work: bool = False) -> bool:
    """At work a list or a "will" mostly describes the task, so only plain words count."""
    if sentence.asks or english.UNDECIDED.within(sentence.text):
        return False
    bare = prose.without(sentence.text, english.FILLER)
    if english.DECIDING.within(bare):
        return is_concrete(bare) or has_substance(bare)
    if at_work or not is_concrete(bare):
        return False
    is_settled = sentence.heading or english.OWNING.within(bare)
    return bool(is_settled) and not english.TROUBLE.within(bare)


def is_whole_decision(item: Sentence) -> bool:
    """Whether an item of a list is a decision of its own, not a detail of the one above."""
    is_long = len(item.text.split()) > _SHORT
    return is_long and not english.LABEL.opening(item.text) and english.OWNING.within(item.text)


def informs(sentence: Sentence, at_work: bool) -> bool:
    """Whether the assistant tells of something that it found. At work it mostly narrates."""
    text = sentence.text
    if sentence.asks or english.REQUESTING.within(text) or not has_substance(text):
        return False
    if not at_work:
        is_told = is_concrete(text) or english.BECAUSE.within(text) or _recommends(sentence)
        return is_told and not text.endswith(":") and not (sentence.listed and ": " in text)
    if english.NARRATING.within(text) or (sentence.listed and not english.BECAUSE.within(text)):
        return False
    is_exact = bool(_EXACT.search(text)) and text.endswith(".")
    return english.EXPLAINING.within(text) or (is_exact and not english.PROGRESS.within(text))


def proposal(said: Sequence[Sentence], at_work: bool) -> list[Sentence]:
    """What there is to accept in a message."""
    offers = [s for s in said if not s.asks or english.OFFERING.opening(s.text)]
    offers = [sentence for sentence in offers if not sentence.text.endswith(":")]
    offers = [s for s in offers if not (at_work and english.REQUESTING.within(s.text))]
    if not at_work and len(offers) <= _REPORT_SENTENCES:
        return offers
    cued = [s for s in offers if _recommends(s)]
    at = offers.index(max(cued, key=firmness)) if cued else None
    return [] if at is None else offers[max(0, at - _BEFORE) : at + _AFTER + 1]


def _recommends(sentence: Sentence) -> bool:
    text = sentence.text
    is_offer = bool(english.OFFERING.opening(text))
    return is_offer or english.RECOMMENDING.within(f"{sentence.heading} {text}")


def echoes(said: Sequence[Sentence], earlier: Sequence[Sentence]) -> bool:
    """Whether its names and numbers all come from the earlier message, and it adds no advice."""
    own, theirs = _facts(said), _facts(earlier)
    return bool(own) and own <= theirs and not any(map(_recommends, said))


def _facts(said: Sequence[Sentence]) -> set[str]:
    names = {name.lower() for sentence in said for name in information.names(sentence.text)}
    figures = (q for sentence in said for q in information.quantities(sentence.text))
    return names | set(map(information.number, figures))


def firmness(sentence: Sentence) -> float:
    """How much it sounds like the heart of a proposal."""
    text = sentence.text
    cued = english.DECIDING.within(text) or _recommends(sentence)
    facts = bool(information.names(text)) + bool(information.quantities(text))
    return 1.5 * bool(cued) + facts + has_substance(text)


def accepts(offer: Sequence[Sentence], reply: Sequence[Sentence]) -> bool:
    offered = [s.text for s in offer if not english.UNDECIDED.within(s.text)]
    if not reply or not any(has_substance(text) or is_concrete(text) for text in offered):
        return False
    start = " ".join(reply[0].text.split()[:_SHORT])
    if declines(reply) or (reply[0].asks and not english.ASSENT.opening(start)):
        return False
    if any(map(_hands_over, reply[:2])) or any(
        english.PLAIN_YES.opening(s.text) for s in reply[1:2]
    ):
        return True
    text = " ".join(offered)
    if english.ASSENT.within(start):
        is_owned = any(map(_may_name_owner, reply[1:2]))
        return is_owned or is_concrete(text) or english.DECIDING.within(text)
    repeated = information.topics(start).keys() & information.topics(text).keys()
    return bool(repeated) and english.CHOOSING.within(start) and not english.UNDECIDED.within(start)


def declines(reply: Sequence[Sentence]) -> bool:
    return any(english.DISSENT.within(" ".join(s.text.split()[:_SHORT])) for s in reply[:1])


def _hands_over(sentence: Sentence) -> bool:
    """Whether it names an owner and no more: the subject must be what came before."""
    text = prose.without(sentence.text, english.FILLER)
    facts = len(information.names(text)) + len(information.quantities(text))
    return facts < 2 and not sentence.heading and assigns(text)


def _may_name_owner(sentence: Sentence) -> bool:
    """After an assent, a sentence about one person and no figure is about who will do it."""
    text = prose.without(sentence.text, english.FILLER)
    named = information.names(text)
    if not named or opens_topic(sentence) or information.quantities(text):
        return False
    return text.startswith(named[0]) or (assigns(text) and len(named) == 1)


def answer_length(reply: Sequence[Sentence], is_accepted: bool) -> int:
    """How many sentences at the start of a reply belong to the decision before it."""
    length = 0
    for n, sentence in enumerate(reply[:_REPLY_SENTENCES]):
        bare = prose.without(sentence.text, english.FILLER)
        turns_away = n and opens_topic(Sentence(bare, 0))
        if sentence.asks or sentence.text.endswith(":") or turns_away:
            break
        named = information.names(bare)
        is_owner = is_accepted and (_may_name_owner(sentence) or (not n and assigns(bare)))
        if _hands_over(sentence) or (named and len(bare.split()) <= _BARE) or is_owner:
            return n + 1
        if is_concrete(bare) and english.DECIDING.within(bare):
            break
        if not is_accepted and has_substance(bare):
            break
        if is_accepted and (not n or english.ASSENT.opening(sentence.text)):
            length = n + 1
    return length
