"""How English marks an aim, a rule, a decision or a reason. Patterns read lower-case text.

Those that are plain strings go to `holding`, and so have no lookaround.
"""

import bisect
import functools
import itertools
import re
from collections.abc import Sequence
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


def holding(pattern: str, texts: Sequence[str]) -> list[int]:
    """The indexes of the texts that match in any case. One pass of RE2 reads them all."""
    import re2

    encoded = [text.encode(errors="replace") for text in texts]
    ends = list(itertools.accumulate(len(text) + 1 for text in encoded))
    joined = b"\n".join(encoded)
    search = re2.compile(("(?i)" + pattern.replace("'", "['’]")).encode()).search
    found: list[int] = []
    at = 0
    while at < len(joined) and (match := search(joined, at)):
        found.append(bisect.bisect(ends, match.span()[1] - 1))
        at = ends[found[-1]]
    return found


# Replies.
_PRAISE = r"sure|fine|good|great|perfect|brilliant|lovely|excellent|cool|nice|fair|done|deal|sold"
_YES = (
    r"yes|yeah|yep|yup|y|ok|okay|k|agreed?|approved?|accept(?:ed|able)|confirmed|alright|all right"
    r"|\+1|👍|lgtm|absolutely|definitely|exactly|very (?:well|good)|makes sense|works for me"
    r"|sounds (?:good|right|great)|that works|love (?:it|that)|go (?:ahead|for it)|i agree"
    r"|(?:let's |let us )?do (?:it|that|both)"
    # Praise is assent only on its own: "lovely weather" accepts nothing.
    rf"|(?:{_PRAISE})(?: (?:enough|idea|plan|call|by me))?(?! (?!and |let|then|go |do )\w)"
)
ASSENT = Cue(rf"{_YES}|decided|(?:like|lock|ship|go with) (?:it|that)")
PLAIN_YES = Cue(r"(?:yes|agreed|approved|do it)[.!]*$")
CHOOSING = Cue(r"go(?:ing)? (?:with|for)|let's|let us|use|we'll")
DISSENT = Cue(
    r"no(?=[,.!]|$)|nope|nah|not (?:now|yet|really|sure|today)|rather not|let's not|disagree"
    r"|(?:don't|do not|won't) (?:want|like|think|do)|no (?:way|thanks)|reject(?:ed)?|too \w+"
)
THANKS = Cue(r"thanks?|thx|cheers|bye|goodbye")

# Openings that can go without changing what a clause says.
FILLER = Cue(
    rf"(?:{_YES}|right|well|now|noted|understood|got it|thanks|thank you|hi|hey|hello|sorry|wait"
    r"|that(?:'s| is) (?:fine|good|great|acceptable)|look|finally|next|first|please|honestly"
    r"|actually)(?= ?[,!:—–]| - |$)"
    r"|oh|ooh|ah|ugh|hm+|um+|ha(?:ha)?|lol|ok|okay|yeah|yep|btw|fyi|anyway|also|and|but|then|plus"
    r"|so(?! (?:far|many|much|long|that|few|little))|by the way|in that case|of course"
)
_PLAIN_VERB = r"(?! (?:not|never|no|be|have|need|rather|also|only|probably|all|both|like)\b)"
RESOLVING = Cue(
    rf"(?:we(?:'ll| will| shall)|let's|let us|we(?:'re| are) going to){_PLAIN_VERB}(?= \w+ \w)"
    r"|(?:i|we)(?:'ve| have)(?= (?:settled|decided|picked))|we(?:'re| are)(?= going with)"
    r"|decision(?=:)"
)
PROPOSING = Cue(
    r"(?:i(?:'d| would)? (?:suggest|recommend|propose|advise)|my (?:suggestion|recommendation) is)"
    rf"(?! against| you| that| to| we){_PLAIN_VERB}|i(?:'d| would){_PLAIN_VERB}"
    r"(?! (?:suggest|recommend|propose|advise))|(?:my )?(?:proposal|recommendation|suggestion)(?=:)"
)
OFFERING = Cue(
    r"(?:how|what) about|why not|what if|(?:shall|should|could) we(?= use| go| try| put)"
)
INTENDING = Cue(r"now|next|first|let me|let's|(?:i|we)(?:'ll| will| need to|'m going to)")

# Aims, decisions and owners.
AIM = Cue(
    r"goal|aim|objective|mission|task|purpose|project|needs?|wants?|trying|planning|hoping|help"
    r"|(?:have|has|got) to|gotta|must|like to|(?:we|i)(?:'re|'m| are| am) \w+ing|(?:can|could) you"
)
NEW_AIM = (
    r"(?m)\b(?:new|real|main|overall|our|my|the) (?:goal|aim|objective)(?: now)?(?: is\b|:)"
    r"|^\W*(?:goal|objective|new task)\W*:"
)
_RECOMMENDING = r"recommend\w*|propos\w+|suggest\w*|advise|i(?:'d| would)|we should"
RECOMMENDING = Cue(rf"{_RECOMMENDING}|plan")
DECIDING = Cue(
    r"(?:we|i)(?:'ll| will| shall)|let's|let us|decided?|decision|settled|chosen?|picked|agreed on"
    r"|go(?:ing)? (?:with|for)|we(?:'re| are) \w+ing|(?:i|we) (?:want|should)|^use|make it"
    rf"|switch(?:ing)? to|stick(?:ing)? with|opt(?:ed)? for|{_RECOMMENDING}"
)
# The commonest marks of a decision or a change of mind: enough for a glance at every turn.
SETTLING = (
    r"\b(?:will|shall|we'll|let's|decided|decision|going with|go with|use|agreed|owns?|owner"
    r"|because|actually|correction|instead|scratch|change|switch\w*|not|now|yes|ok|okay)\b"
)
UNDECIDED = Cue(
    r"maybe|perhaps|might|wonder\w*|whether|not sure|no (?:opinion|decision|idea)|someone|somebody"
    r"|(?:can|could) wait|leave (?:it|that)|park\w* (?:it|that|lot)|out of scope|undecided"
    r"|let(?:'s| us) (?:turn|move on|come|talk|discuss|look|see|think)"
)
_OWNING = r"own(?:s|er|ed)?|responsible|accountable|in charge|assign\w*|leads?|leading"
OWNING = Cue(rf"{_OWNING}|handles?|takes?|will|can|runs|\w+'ll|give")
ASSIGNING = Cue(
    rf"{_OWNING}|hers|his|job|one's for|goes to|^\w+ (?:will|can|to|again)"
    r"|(?:will|can|to|\w+'ll|let \w+) \w+(?: to| after| on| of| with)? (?:it|that|this|them|these)"
    r"|(?:takes?|has|gets|handles?|runs|does|give|hand|on) (?:it|that|this|them)"
)
# Whoever does this is a person, whatever else the word may mean.
AGENT = Cue(
    r"\w+(?= (?:owns|leads|handles|(?:takes|has|(?:will|can) \w+) (?:it|that)|will (?:own|lead))\b)"
)
LABEL = Cue(r"(?:decision|choice|owner|lead|who|why|reason|rationale|because|due|deadline)(?=:)")

# Reasons. They mostly tell of harm done or foreseen: the past, a negation, a limit, a "would".
BECAUSE = Cue(
    r"because|since|^as|^so|otherwise|reasons?|why|rationale|due to|cause|cuz|bc|to avoid"
    r"|so that|therefore|given"
)
TROUBLE = Cue(
    r"\w{3,}ed|was|were|had|took|went|got|last|\w+n't|not|no|cannot|never|nobody|only|too|would"
    r"|keeps?|requires?|wants?|needs?|must|without|still"
)
EXPLAINING = Cue(
    r"because|since|root cause|caused by|due to|chose|decided|turns out"
    r"|(?:problem|issue|bug|reason|cause) (?:is|was|lies)|causing|causes"
)

# What an assistant says that is no finding: a request, an offer, a report of progress.
REQUESTING = Cue(
    r"please|let me know|feel free|if you|i(?:'ll| will)? need|i can (?:help|assist)|option \w(?=:)"
)
PROGRESS = Cue(
    r"(?:i|we)(?:'ve| have)(?: \w+)? (?:\w+ed|made)|success\w*|as expected|correctly|now"
    r"|^\w+ed|i'm \w+ing|will|you can|i can (?!see)\w+|(?:is|are) (?:complete|done|working|passing)"
)

# The course of a conversation.
ASKING = Cue(
    r"(?:is|are|should|shall|does) (?:it|we|you|i|there|the)|do (?:we|you|i)"
    r"|(?:what|how|who|where|why) (?:do|does|would|should|about|if)"
)
CHATTER = Cue(r"i|i'm|i've|me|my|you|you're|you've|thanks?|sorry|he|she|he's|she's|his")
NARRATING = Cue(r"let me|let's|(?:i|we)(?:'ll| will| need to|'m going to)|^now|^next|^first")
NEW_TOPIC = Cue(
    r"now|next|also|anyway|finally|btw|by the way|separately|unrelated|aside|meanwhile|another"
    r"|as for|for|on|about|regarding|right|oh|ok|okay|sorry|before|while|moving on"
)
NEXT_STEP = Cue(
    r"next(?=:|,|$)|next steps?|to-?do|to do(?=:|$)|remain(?:s|ing)|still (?:to|needs?)"
    r"|not yet|pending|blocked|open (?:questions?|items?)|follow[- ]ups?"
)

# Changes of mind, from the plain to the merely possible.
_CORRECTING = (
    r"correct(?:ion|ing)|correct \w+thing|scratch|strike that|make (?:it|that)|was wrong|misspoke"
    r"|misread|mistake|chang\w+ (?:of plan|my mind|our minds?)|second thoughts?|on reflection"
    r"|revers\w+|actually|forget (?:it|that)|after all|no longer|should have been"
)
_REPLACING = r"instead|replac\w+|switch\w*|swap\w*|rather than|in place of|tak\w+ over"
CORRECTING = Cue(_CORRECTING)
REPLACING = Cue(_REPLACING)
CHANGING = Cue(
    rf"{_CORRECTING}|{_REPLACING}|(?:chang|scrap|abandon|drop|ditch|cancel|revis|updat|amend|rais"
    r"|lower|bump|cut|push)\w*|mov(?:es?|ed|ing) (?:\w+ ){0,2}to|forget|wrong"
    r"|(?:is|are) (?:out|off)"
    r"|turns out|wait|earlier|(?<=\w )now|(?:up|down) to|(?<=, )not|not(?= \W?\d)|→|->"
)
# What is said of a name or a value, which stands in the text as this placeholder.
PLACEHOLDER = "it_"
GIVING_UP = Cue(
    r"(?:(?:abandon|drop|ditch|scrap|cancel|replac|swap|reject)\w*|scratch|forget|instead of"
    r"|rather than|not|no|said|was) (?:the |about |out |using )?it_"
    r"(?=[,.;:!)]|$| (?:and|for|with|in favou?r|after all|earlier|before|but|[—–-]) )"
    r"|from it_ to|it_(?:'s| is| are| was) (?:out|off|dead|gone|wrong|too)|it_(?= ?(?:→|->))"
)
OWNER = Cue(r"it_(?:'ll| will| can| to| owns| leads| is responsible)|owner: it_|it_ in charge")

# Clauses. A condition or a contrast stays with what it limits; other clauses can be left out.
LIMITING = Cue(
    r"if|unless|when|whenever|until|once|provided|assuming|except|only|but|not|never|nor|or|yet"
    r"|although|though|while|before|after|without|rather|instead|no|(?:as|so) long as|subject to"
)
DEPENDENT = Cue(r"which|who|whose|where|with|because|since|as|so|under|\w{2,}ing|\w{3,}ed")
SUBJECT = Cue(r"(?:i|we|you|he|she|it|they|that|there)(?:'\w+)?|the|our|my")
ADVERBIAL = Cue(r"for|in|on|at|as|to|with|during|since|because|given|from|by|about|\w+ing")

# Rules: an order, a statement of what must hold, or one of what never happens.
_ELSEWHERE = r"nunca|siempre|sempre|jamais|toujours|niemals"
_MARKED = (
    r"from now on|going forward|in future|at all times|no exceptions|under no circumstances"
    r"|whatever (?:we|you|happens)|no matter what|non-negotiable|not (?:allowed|permitted)"
    rf"|(?:important|essential|vital) that|(?:could|can|would) you (?:please )?not|{_ELSEWHERE}"
)
UNSPACED_RULE = "不要|不得|必须|禁止|务必|始终|必ず|絶対|ないで|никогда|всегда"
MAY_RULE = (
    r"(?m)\b(?:never|always|ever|must|mustn't|don'?t|(?:do|should|may|are) not|shouldn't|avoid"
    r"|(?:make|be) sure|ensure|remember|prefer|rules?|constraints?|requirements?|conventions"
    rf"|guidelines|instruction|policy|stick to|{_MARKED})\b|{UNSPACED_RULE}"
    r"|(?:^|[^\w ] ?|\b(?:and|but|also|please|btw|ok|so) )"
    r"(?:no \w+|nothing|nobody|only|every\w*|all|any\w*|keep|stop|use|ask|check)\b"
)
# "Never mind", "don't know" and "always good" order nothing.
_AN_ACT = (
    r"(?! (?:mind|want|wanna|need|know|think|care|worry|see|seem|get|understand|remember|have|been"
    r"|heard|had|did|got|said|thought|good|nice|happy|a|the|\w+ed|\w{3,}ing)\b)"
)
COMMAND = Cue(
    rf"(?:please |let's |just )?(?:(?:never|always|don'?t|do not){_AN_ACT}(?=,? \w)"
    r"(?! \w+ (?:me|that|it)[.!]*$)|avoid|make sure|be sure|ensure|remember(?: to| that|(?=[:,]))"
    r"|only (?:ever|use)|use only|keep(?= \S+ \S+)(?! (?:it )?up| going| at)|stop \w+ing|stick to"
    r"|prefer|use \S+(?: \S+)?,? (?:not|never|instead of|rather than|for (?:all|every\w*))"
    r"|(?:ask|check with) me (?:before|first)"
    r"|(?:no|nothing|nobody) (?!idea|need|problem|\w+ed\b)(?:\w\S* ){1,6}(?:without|unless|until)"
    r"|no (?!idea|need|problem|rush|opinion|worries)(?:\w\S* ){1,3}(?:in|on|to|after|before|over)"
    r"(?! my| that| it)|(?:every|all|any) (?:\w+ ){1,4}(?:needs?|should|ha(?:s|ve) to|goes|gets?))"
)
OBLIGATION = Cue(
    r"(?<!\bi )must(?:n't)?(?! (?:have been|say|admit|be (?:a|so|the|tired)\b))"
    r"|(?:should|shall|will|can|may|to|is|are|\w+'ll) never(?! know)|(?:should|shall|to) always"
    r"|(?:not|\w+n't) ever|(?<=, )(?:ever|always|full stop)(?=[.!]*$)"
    rf"|(?:we|you) (?:never|always){_AN_ACT}"
    r"|(?:you|we) (?:should not|shouldn't|may not|are not to)|you don'?t have to"
    r"|i (?:don'?t|do not|never) (?:ever )?want(?= \w+ \w)|i(?:'d)? prefer"
    rf"|(?:rule|constraint|requirement|instruction|policy)(?: \w+){{0,6}}(?=:| - | ?[—–])|{_MARKED}"
    r"|(?:house|ground|hard|golden|standing|one|our|my) rule"
    rf"|\w+s (?:never|always){_AN_ACT}(?! \w+s\b)"
)
# A rule is taken back by name, or what it forbade is allowed.
RETRACTING = (
    r"(?:^|[^\w ] ?|\b(?:can|please|just|so|and|actually) )"
    r"(?:forget|ignore|disregard|scratch|scrap|drop|never mind) [^.!?\n]*\b(?:rule|what i said)\b"
    r"|\b(?:no longer (?:appl|hold|need to|have to)|(?:is|i'm|i am) lift|i take back)"
)
PERMITTING = (
    r"\b(?:(?:you|we) (?:can|may|are free to|are allowed to) |feel free to|go ahead and"
    r"|(?:ok|okay|fine) to |(?:is|are) (?:now )?(?:ok|okay|fine|allowed)\b)"
)
ORDERING = Cue(r"please|never|always|ever|don'?t|do not|avoid|you must(?: not)?")
EXCEPTING = Cue(
    r"if|unless|when|until|once|only|except|but|just|this|for|not|\w+n't|never|after(?! all)"
)
ANNOUNCING = Cue(r"(?:\S+ ){1,4}rule[.!]$")  # "One more rule."
RULES_HEADING = Cue(r"rules?|constraints?|requirements?|conventions|guidelines|non-negotiables?")

# Quantities.
_MONTHS = "january|february|march|april|june|july|august|september|october|november|december"
MONTHS = f"{_MONTHS}|may"
CALENDAR = Cue(rf"(?:mon|tues|wednes|thurs|fri|satur|sun)days?|{_MONTHS}")
MEASURE = Cue(
    r"[smh]|ms|sec|second|min|minute|hr|hour|day|week|month|year|[kmgt]i?b|percent|[%$£€¥]"
)
NOT_UNITS = (
    "and|or|to|for|in|on|at|of|is|was|not|by|the|an?|as|so|but|per|with|instead|now|because|since"
    "|actually|from|then|if|it|we|please|earlier|each"
)
NUMBERS = {
    "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8",
    "nine": "9", "ten": "10", "twelve": "12", "fifteen": "15", "twenty": "20", "thirty": "30",
    "forty": "40", "fifty": "50", "sixty": "60", "ninety": "90",
}  # fmt: skip
