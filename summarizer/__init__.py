"""Text to less text: previews, replies, transcripts, summaries and compaction."""
