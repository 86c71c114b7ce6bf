"""What previews and searches both need to know of logs. It is light to import."""
