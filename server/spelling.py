"""JSON whose numbers are written back as they were spelled.

As floats, 1e999 would come back as Infinity, which is not JSON, and long decimals would be rounded.
"""

import json
import os
import re


class Number:
    """One that Python would spell otherwise. It is no `float`, since `json` respells those."""

    __slots__ = ("spelling",)

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling

    def __eq__(self, other: object) -> bool:
        """By every digit: a rounded copy is no repeat."""
        from decimal import Decimal

        if isinstance(other, Number):
            return Decimal(other.spelling) == Decimal(self.spelling)
        return type(other) in (int, float) and self == Number(repr(other))

    def __hash__(self) -> int:
        return hash(float(self.spelling))


def loads(text: str) -> object:
    return json.loads(text, parse_float=_number)


def dumps(value: object, *, ensure_ascii: bool, separators: tuple[str, str] | None = None) -> str:
    """NaN and Infinity are written as `json` reads them."""
    # `json` writes no raw text, so a number goes in as a string with a mark that no text holds.
    mark = os.urandom(16).hex()

    def marked(number: Number) -> str:
        return mark + number.spelling

    text = json.dumps(value, ensure_ascii=ensure_ascii, separators=separators, default=marked)
    return re.sub(f'"{mark}([^"]+)"', r"\1", text) if mark in text else text


def _number(spelling: str) -> float | Number:
    value = float(spelling)
    return value if repr(value) == spelling else Number(spelling)
