"""What compaction costs, measured on real runs."""
