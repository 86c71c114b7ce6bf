"""What a line needs around it to be understood: its function, heading, page, header or path."""

from .enclosing import Surroundings
from .json_places import json_paths
from .tables import header_index

__all__ = ["Surroundings", "header_index", "json_paths"]
