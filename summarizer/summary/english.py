"""How English marks an aim, a rule, a decision or a reason. Patterns read lower-case text."""

import functools
import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Cue:
    """A pattern of whole words, compiled on first use."""

    source: str

    @functools.cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![\w'-])(?:{self.source})(?![\w'-])")

    def within(self, text: str) -> bool:
        return bool(self.pattern.search(lowered(text)))

    def opening(self, text: str) -> int:
        """The length of the match that the text starts with, or 0."""
        found = self.pattern.match(lowered(text))
        return found.end() if found else 0


def lowered(text: str) -> str:
    """Lower case with plain apostrophes, every character in its place."""
    return text.lower() if text.isascii() else text.replace("İ", "I").replace("’", "'").lower()


_YES = (
    r"yes|yeah|yep|yup|y|ok|okay|k|sure|fine|good|great|perfect|brilliant|lovely|excellent|cool"
    r"|nice|agreed?|approved?|accept(?:ed|able)|confirmed|done|deal|sold|alright|all right|\+1|👍"
    r"|lgtm|absolutely|definitely|exactly|fair(?: enough)?|very (?:well|good)|makes sense"
    r"|sounds (?:good|right|great)|works for me|that works|love (?:it|that)|go (?:ahead|for it)"
    r"|(?:let's |let us )?do (?:it|that|both)|i agree"
)
ASSENT = Cue(rf"{_YES}|decided|go with|going with|like (?:it|that)|lock|ship it")
DISSENT = Cue(
    r"no(?=[,.!]|$)|nope|nah|not (?:now|yet|really|sure|today)|rather not|let's not|disagree"
    r"|(?:don't|do not|won't) (?:want|like|think|do)|no (?:way|thanks)|reject(?:ed)?|too \w+"
)
# What may go from the start of a clause without changing what it says.
FILLER = Cue(
    rf"(?:{_YES}|right|well|now|noted|understood|got it|thanks|thank you|hi|hey|hello|sorry|wait"
    r"|look|finally|next|first|please|honestly|actually)(?= ?[,!:—–]| - |$)"
    r"|oh|ooh|ah|ugh|hm+|um+|ha(?:ha)?|lol|ok|okay|yeah|yep|btw|fyi|anyway|also|and|but|then|plus"
    r"|so(?! (?:far|many|much|long|that|few|little))|by the way|in that case|of course"
)
_NOT_NEGATED = r"(?! (?:not|never|no|be|have|need|rather|also|only|probably|all|both|like)\b)"
RESOLVING = Cue(
    rf"(?:we(?:'ll| will| shall)|let's|let us|we(?:'re| are) going to){_NOT_NEGATED}(?= \w+ \w)"
    r"|(?:i|we)(?:'ve| have)(?= (?:settled|decided|picked))|we(?:'re| are)(?= going with)"
    r"|the(?= [a-z]+ )|decision(?=:)"
)
PROPOSING = Cue(
    r"(?:i(?:'d| would)? (?:suggest|recommend|propose|advise)|my (?:suggestion|recommendation) is)"
    rf"(?! against| you| that| to| we){_NOT_NEGATED}|i(?:'d| would){_NOT_NEGATED}"
    r"|(?:proposal|recommendation|suggestion)(?=:)"
)
AIM = Cue(
    r"goal|aim|objective|mission|task|purpose|project|needs?|wants?|trying|planning|hoping|help"
    r"|(?:have|has|got) to|gotta|must|like to|(?:we|i)(?:'re|'m| are| am) \w+ing|(?:can|could) you"
)
NEW_AIM = Cue(
    r"(?:new|real|main|overall|our|my|the) (?:goal|aim|objective|task)(?: now)?(?: is|(?=:))"
    r"|^(?:goal|objective)(?=:)"
)
DECIDING = Cue(
    r"(?:we|i)(?:'ll| will| shall)|let's|let us|decided?|decision|settled|chosen?|picked|agreed on"
    r"|go(?:ing)? (?:with|for)|we(?:'re| are) \w+ing|(?:i|we) (?:want|should|would like)|^use"
    r"|switch(?:ing)? to|stick(?:ing)? with|opt(?:ed)? for|i(?:'d| would)|recommend\w*|propos\w+"
    r"|suggest"
)
OWNING = Cue(
    r"own(?:s|er|ed)?|responsible|accountable|in charge|assign\w*|leads?|handles?|takes?"
    r"|will|can|runs|\w+'ll|give"
)
ASSIGNING = Cue(
    r"own(?:s|er|ed)?|responsible|accountable|in charge|assign\w*|leads?|leading|hers|his|job"
    r"|(?:will|can|to|\w+'ll|let \w+) \w+(?: to| after| on| of| with)? (?:it|that|this|them|these)"
    r"|(?:takes?|has|gets|handles?|runs|does|give|hand|on) (?:it|that|this|them)|one's for|goes to"
    r"|^\w+ (?:will|can|to|again)"
)
OFFERING = Cue(r"(?:how|what) about|why not|what if|(?:shall|should|could) we (?:use|go|try|put)")
# The commonest marks of a decision or a change of mind: quick enough for a glance at every turn.
SETTLING = Cue(
    r"will|shall|we'll|let's|decided|decision|going with|go with|use|agreed|owns?|owner|because"
    r"|actually|correction|instead|scratch|change|switch\w*|not"
)
BECAUSE = Cue(
    r"because|since|^as|^so|otherwise|reasons?|why|rationale|due to|cause|cuz|bc|to avoid"
    r"|so that|therefore|after all|given"
)
# Reasons mostly tell of harm done or foreseen: the past, a negation, a limit, or a "would".
TROUBLE = Cue(
    r"\w{3,}ed|was|were|had|took|went|got|last|\w+n't|not|no|cannot|never|nobody|only|too|would"
    r"|keeps?|requires?|wants?|needs?|must|without|currently|still"
)
UNDECIDED = Cue(
    r"maybe|perhaps|might|wonder\w*|whether|not sure|no (?:opinion|decision|idea)|someone|somebody"
    r"|(?:can|could) wait|leave (?:it|that)|park\w* (?:it|that|lot)|out of scope|undecided"
)
CHATTER = Cue(r"i|i'm|i've|me|my|you|you're|you've|thanks?|sorry|he|she|he's|she's|his")
CHANGING = Cue(
    r"actually|correct(?:ion|ed|ing)|correct \w+thing|instead|scratch|scrap\w*|strike that"
    r"|chang(?:e|ed|ing)|switch\w*|swap\w*|replac\w+|revers\w+|abandon\w*|drop(?:ping|ped)?"
    r"|ditch\w*|forget|cancel|revis\w+|updated?|amend\w*|wrong|mistake|misspoke|misread|make (?:it|that)"
    r"|(?:is|are) (?:out|off)|no longer|after all|second thoughts?|rather than|turns out|wait"
    r"|(?:rais|lower|bump|cut)\w*|(?:up|down) to|(?<=, )not|not(?= \W?\d)|→|->|bad news"
)
NEW_TOPIC = Cue(
    r"now|next|also|anyway|finally|btw|by the way|separately|unrelated|aside|meanwhile|another"
    r"|as for|for|on|about|regarding|right|oh|ok|okay|sorry|before|while|moving on"
)
NEXT_STEP = Cue(
    r"next(?: steps?)?(?=:|,|$)|next steps?|to-?do|to do(?=:|$)|remain(?:s|ing)|still (?:to|needs?)"
    r"|not yet|pending|blocked|open (?:questions?|items?)|follow[- ]ups?"
)

# Clauses. A condition or a contrast stays with what it limits; other clauses can be left out.
LIMITING = Cue(
    r"if|unless|when|whenever|until|once|provided|assuming|except|only|but|not|never|nor|or|yet"
    r"|although|though|while|before|after|without|rather|instead|no"
)
DEPENDENT = Cue(r"which|who|whose|where|with|because|since|as|so|under|\w{2,}ing|\w{3,}ed")
NEGATION = Cue(r"not|never|no|nor|neither|\w+n't|cannot|against|avoid|without")

# Rules. Every rule holds one of these words, so only sentences that do are looked at.
_ELSEWHERE = r"nunca|siempre|sempre|jamais|toujours|niemals|никогда|всегда"
RULE_WORD = Cue(
    r"never|always|must(?:n't)?|don'?t|not|no|nothing|nobody|avoid|only|every|all|any|ever|sure"
    r"|ensure|remember|keep|stop|prefer|rules?|constraints?|requirements?|now on|forward|future"
    rf"|shouldn't|use|stick|whatever|non-negotiable|{_ELSEWHERE}"
)
UNSPACED_RULE = "不要|不得|不能|必须|禁止|务必|始终|必ず|絶対|ないで"
_OF_THE_MIND = r"(?! (?:mind|know|think|care|worry|see|get|understand|remember|have|been|heard)\b)"
COMMAND = Cue(
    rf"(?:please )?(?:(?:never|always|don'?t|do not){_OF_THE_MIND}(?! \w+ed\b)(?= \S+ \S| \S{{4}})"
    r"|avoid|make sure|be sure|ensure|remember(?: to| that|(?=[:,]))|only (?:ever|use)|use only"
    r"|keep (?:all|every\w*|your|it|them|\w+s)|stop \w+ing|stick to|prefer"
    r"|use \S+(?: \S+)?,? (?:not|never|instead of|rather than|for (?:all|every\w*))"
    r"|(?:no|nothing|nobody) (?!idea|need|problem|\w+ed\b)(?:\S+ ){1,6}(?:without|unless|until|ever)"
    r"|no (?!idea|need|problem|rush|opinion)(?:\S+ ){1,3}(?:in|on|after|before|over)"
    r"|(?:every|all|any) (?:\S+ ){1,4}(?:needs?|should|ha(?:s|ve) to|goes|go|gets?|stays?))"
)
OBLIGATION = Cue(
    r"(?<!\bi )must(?:n't)?(?! (?:have been|say|admit|be (?:a|so|the)\b))"
    r"|(?:should|shall|will|can|may|to|is|are) (?:never|not ever)|(?:should|shall|to) always"
    rf"|(?:we|you) (?:never|always|only ever){_OF_THE_MIND}(?! \w+ed\b)(?= \w+ \w)"
    r"|(?:you|we) (?:should not|shouldn't|may not|are not to|don'?t have to|don'?t ever)"
    r"|i (?:don'?t|do not|never) (?:ever )?want(?= \w+ \w)|i(?:'d)? prefer"
    r"|from now on|going forward|in future|at all times|no exceptions|under no circumstances"
    r"|whatever (?:we|you) do|whatever happens|no matter what|non-negotiable|not (?:allowed|permitted)"
    rf"|(?:rule|constraint|requirement)(?: is| for \w+| here)?(?= ?[:,—–])|{_ELSEWHERE}"
)
RULES_HEADING = Cue(r"rules?|constraints?|requirements?|conventions|guidelines|non-negotiables?")

# A choice, written here as `it_`, is given up.
GIVING_UP = Cue(
    r"(?:abandon\w*|drop\w*|ditch\w*|scrap\w*|scratch|forget|cancel\w*|replac\w+|swap\w*|reject\w*"
    r"|instead of|rather than|not|no|from|off) (?:the |about |out |using )?it_"
    r"|it_(?:'s| is| are) (?:out|off|dead|gone)|it_ ?(?:→|->)"
)
MEASURE = Cue(
    r"m|ms|sec(?:ond)?|min(?:ute)?|h|hr|hour|day|week|month|year|[kmgt]i?b|%|percent|[$£€¥]"
)
