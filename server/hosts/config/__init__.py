"""Changing a host's config file while keeping everything else in it as the person wrote it."""
