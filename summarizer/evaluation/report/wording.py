"""What a report tells its reader."""

WITHOUT_MODEL = (
    "No model was asked. The figures measure what a model could see: the window and, for ctxfs, "
    "the reply to one search for the question. --model measures what a model makes of it."
)
WITH_MODEL = "{model} answered the questions, with the tools at hand. Recall is of its answers."
UNANSWERED = "The model failed on {count} questions ({causes}). They count as missed."
UNWRITTEN = "The model failed to write {count} summaries, so they were extracted."
NO_QUESTIONS = "No questions were given, so only the needles measure recall. See --questions."
BASELINES = (
    "Every strategy keeps the system prompt. The rolling summary is the best case of its kind: it "
    "has the summariser, budget and trigger of ctxfs, and is written from the original messages, "
    "never from an earlier summary. It has no store and no tools. ctxfs pays {tools:,} tokens a "
    "request for its tools."
)
COST = (
    "Cost is in plain input tokens. With caching, the unchanged start of a request costs {read}× "
    "and the rest {write}×. A model's summaries and read-back calls are counted, output at {out}×."
)
READ_BACKS = (
    "A read-back is an extra turn, with up to {page:,} tokens for each name, charged whenever a "
    "recorded call uses a name that has left the window. Strategies without a store pay the same, "
    "although they would have nowhere to look."
)

RUN = "{run}: {messages:,} messages, {tokens:,} tokens; window {window:,}, trigger {trigger:g}"
ALL_RUNS = "All {count} runs"
TITLE = "What compaction costs"
NOTES = "How this was measured"
STANDING = "Checked for drift"
ANSWERS = "Answers in full: {strategy}"
NOT_CHECKED = "–"

WINDOW_PLOT = "Window size over turns"
RECALL_PLOT = "Recall against tokens"
MORE_EVENTS = "… {count:,} more, in --json and --html"
