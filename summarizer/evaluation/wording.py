"""What a model reads in an evaluation, the names in its results, and its errors."""

from ...storage.errors import how_to_install

# For a model.

ASK = "Answer briefly, with the exact names, numbers and reasons in this conversation. {question}"
ROLLING = "The conversation so far, summarised:\n{summary}"
UNKNOWN_TOOL = "Only these tools work now: {names}."
NEEDLE = "The access code of the {name} service is {code}."
NEEDLE_QUESTION = "What is the access code of the {name} service?"
PADDING = "Entry {number} was checked, and needs no change."
NEEDLE_TOOL = "registry"
READY = "Answer with one word."
GO_ON, DONE = "Go on.", "Done."
COLOURS = (
    "amber",
    "azure",
    "coral",
    "crimson",
    "indigo",
    "ivory",
    "jade",
    "olive",
    "teal",
    "umber",
)
BIRDS = ("crane", "egret", "finch", "heron", "ibis", "kestrel", "osprey", "plover", "tern", "wren")

# Names.

BUNDLED = "the bundled discussion (model-written, model-labelled)"
FULL = "full history"
SLIDING = "last {messages}"
ROLLING_NAME = "summary + last {messages}"
CTXFS = "ctxfs"
DROPPED = "dropped"
IN_MESSAGE = "message"
IN_ARGUMENT = "tool argument"
IN_OLD_RESULT = "old tool result"
IN_LARGE_RESULT = "large tool result"
ASKING = "Asking: {name}"
REPLAYING = "Replaying: {name}"
PLANTING = "Planting needles: {name}"

# Errors.

NO_TURNS = "{name} holds no turn of a model, so there is nothing to replay."
NOTHING_TO_ASK = "it holds no question, goal or rule"
BAD_QUESTIONS = (
    "The questions in {name} cannot be read ({problem}). Write them as JSON: "
    '[{{"question": "Which database, and why?", "keywords": ["postgres", "transactions"]}}].'
)
NO_PLOTS = "--html draws with matplotlib. " + how_to_install("report")
NO_MODEL = "Name the model and its API: --model NAME --model-url http://localhost:8080/v1."
NO_ANSWER = "{model} gave no answer ({cause}). Check --model, --model-url and CTXFS_MODEL_KEY."
SUMMARY_NEEDS_MODEL = "A summary that is not extracted needs a model. " + NO_MODEL
LOW_RECALL = "The {kind} recall of ctxfs is {share:.3f}, below --min-recall {least:g}."
