"""A workspace as ordinary files in a zip archive."""
