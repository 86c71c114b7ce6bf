"""Every number that ranking by words depends on."""

MOST_TERMS = 64
MOST_LITERALS = 4

# The parts of `parseHeader`, and single characters of Chinese, say less than the whole.
PART_OF_A_WORD = 0.4
ASKING_WORD = 0.3
FILE_TYPE = 0.01  # the name of a programming language, if files in that language are stored

# Choosing pages.
PAGES_AT_ONCE = 32  # fewer miss evidence in code; three times as many find no more
MOST_ROUNDS = 8
PAGE_SATURATION = 0.9  # BM25's k1: a page with every term beats one that repeats a single term
SHORT_LIST = 512  # pages
TOGETHER = 1.0  # terms that stand together on a page, against terms that are merely on it
MOST_PAGES_CHECKED = 4096  # for a literal, or for a line with every term

# Scoring lines.
SATURATION = 1.2  # BM25's k1
LENGTH_EFFECT = 0.6  # BM25's b. A long line says more, so length is only partly held against it.
LONGEST_COUNTED = 6.0  # times the usual length; a huge line must still be able to win
BESIDE_LINES, BESIDE = 2, 1.0  # reach and weight: an answer follows its question
PASSAGE_BYTES, PASSAGE = 1500, 1.25  # reach on each side, and weight: a topic spans a passage
SHORT_FORM = 0.5  # `obj` counts this often where the query says `object`
DEFINED_NAME = 2.0  # a word counts this often where a function or class is named by it
EVERY_TERM = 1.2  # a line that has them all, over one whose neighbours supply the rest
LABELLED = 1.25  # a line that the sought speaker says, over one that only mentions them
TELLING_BYTES, SHORTNESS = 60, 0.15  # a shorter line, such as "Yeah." or "}", tells less
# A line that scores under this share of the best one is padding.
FLOOR = 0.3
# So is a line that lacks a term, once this many have them all, or one has a path or code whole.
ENOUGH_WITH_EVERY_TERM = 5

# A misspelt word.
SHORTEST_CORRECTED = 4
TWO_SLIPS_FROM = 8  # letters
SHORTEST_COMPARED_START = 6
CORRECTED = 0.7  # it is a guess

# In a huge line, other stretches are shown too if they score this share of the best one.
GOOD_STRETCH = 0.8
