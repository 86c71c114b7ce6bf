"""Every number that ranking depends on."""

MOST_TERMS = 64
MOST_LITERALS = 4

# The parts of `parseHeader`, and single characters of Chinese, say less than the whole.
PART_OF_A_WORD = 0.4

# Choosing pages.
PAGES_AT_ONCE = 32  # ranking their lines takes about two milliseconds
MOST_ROUNDS = 8
PAGE_SATURATION = 0.9  # BM25's k1: a page with every term beats one that repeats a single term
MOST_PAGES_CHECKED_FOR_A_LITERAL = 4096

# Scoring lines.
SATURATION = 1.0  # BM25's k1
LENGTH_EFFECT = 0.4  # BM25's b. A long line says more, so length is only partly held against it.
LONGEST_COUNTED = 6.0  # times the usual length; a huge line must still be able to win
# (reach in lines, weight): an answer follows its question, and a topic spans a passage.
NEIGHBOURHOODS = ((2, 1.0), (10, 1.0))
DEFINITION = 1.3  # where a name is defined, over where it is used
# A line that scores under this share of the best one is padding.
FLOOR = 0.3

# A misspelt word.
SHORTEST_CORRECTED = 4
TWO_SLIPS_FROM = 8  # letters
SHORTEST_COMPARED_START = 6
CORRECTED = 0.7  # it is a guess

# In a huge line, other stretches are shown too if they score this share of the best one.
GOOD_STRETCH = 0.8
