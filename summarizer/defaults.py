"""What every way in uses where the caller says nothing."""

READ_TOKENS = 2000
SEARCH_TOKENS = 1000
SUMMARY_TOKENS = 1500

TRIGGER = 0.85
"""The share of the window at which compaction starts."""
KEEP_RECENT = 8
"""Messages."""
