"""A query's reply: its result or a part that fits, and what the caller should know about it."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import islice

from ...storage import tokens
from . import interpreter, reading, shape, wording
from .interpreter import Node, Outcome
from .notation import Json, compact, identifier, size

# An honest query visits each value a few times. These allow it that with room to spare.
_BASE_STEPS, _STEPS_PER_CHARACTER = 1_000_000, 4
_CHARACTERS_PER_TOKEN = 16  # JSON is never sparser, but for runs of one character
_SHAPE_TOKENS = 200
_WEIGHED_CHARACTERS = 100_000  # enough to tell the bulk of an object from its other keys


def answer(text: str, expression: str, budget: int) -> str:
    query = interpreter.parse(expression)
    root, outcome, notes = _evaluate(query, text)
    if outcome.mismatch:
        notes.append(wording.mismatch(*outcome.mismatch))
    if outcome.missing_keys:
        outline = shape.describe(root, min(_SHAPE_TOKENS, budget // 3))
        notes.append(wording.missing_keys(outcome.missing_keys, outline))
    after = _within("".join(f"\n{note}" for note in notes), budget * 2 // 3)
    room = budget - tokens.count(after)
    try:
        whole = _fits(outcome.result, room)
        body = compact(outcome.result) if whole else _too_large(expression, outcome.result, room)
    except (TypeError, ValueError, RecursionError) as fault:  # `&name` outside a function, say
        raise wording.BadQueryError(str(fault)) from None
    return _within(body + after, budget)


def _evaluate(query: Node, text: str) -> tuple[Json, Outcome, list[str]]:
    """Runs on what an envelope carries, unless the query names the envelope's own keys."""
    data = reading.read(text)
    steps = _BASE_STEPS + _STEPS_PER_CHARACTER * len(text)
    notes = [wording.skipped(data.skipped_lines)] if data.skipped_lines else []
    payload = None if data.record_lines else reading.payload(data.value, len(text))
    if not payload or not payload.data:
        return data.value, interpreter.evaluate(query, data.value, steps), notes
    if payload.path and (outer := _on_envelope(query, data.value, steps)):
        return data.value, outer, notes
    inner = payload.data.value
    if payload.data.skipped_lines:
        notes.append(wording.SKIPPED_INSIDE)
    return inner, interpreter.evaluate(query, inner, steps), notes


def _on_envelope(query: Node, envelope: Json, steps: int) -> Outcome | None:
    try:
        outcome = interpreter.evaluate(query, envelope, steps)
    except wording.WrongTypeError:
        return None
    return outcome if outcome.found_keys and not outcome.missing_keys else None


def _too_large(expression: str, result: Json, budget: int) -> str:
    outline = shape.describe(result, min(_SHAPE_TOKENS, budget // 4))
    room = budget - tokens.count(wording.too_large(outline, expression, "")) - budget // 10
    steps, part = _narrowed(result, room)
    if not _fits(part, room):  # the budget has room for the advice alone
        return wording.too_large_for_a_part(
            outline, _piped(expression, _narrowed(result, budget)[0])
        )
    return wording.too_large(outline, _piped(expression, steps), compact(part))


def _piped(expression: str, steps: list[str]) -> str:
    return " | ".join(steps if expression.strip() == "@" and steps else [expression, *steps])


def _narrowed(value: Json, budget: int) -> tuple[list[str], Json]:
    """The steps to a part that fits, and that part: the start of the bulk of the value."""
    steps: list[str] = []
    while isinstance(value, dict | list | str) and value and not _fits(value, budget):
        if not isinstance(value, dict):
            count = _fitting(lambda n, whole=value: whole[:n], len(value), budget)
            if count or isinstance(value, str):
                return [*steps, f"[0:{max(count, 1)}]"], value[: max(count, 1)]
            step, value = "[0]", value[0]
        elif shape.is_map(value):
            pairs = islice(value.items(), max(budget, 0) + 1)
            items: list[Json] = [[key, member] for key, member in pairs]
            step, value = "items(@)", items
        else:
            key = max(value, key=lambda key, whole=value: size(whole[key], _WEIGHED_CHARACTERS))
            step, value = identifier(key), value[key]
        steps.append(step)
    return steps, value


def _fitting(start: Callable[[int], Json], length: int, budget: int) -> int:
    counts = range(1, min(length, budget * _CHARACTERS_PER_TOKEN) + 1)
    return bisect_left(counts, True, key=lambda count: not _fits(start(count), budget))


def _fits(value: Json, budget: int) -> bool:
    most = budget * _CHARACTERS_PER_TOKEN
    return size(value, most) <= most and tokens.fits(compact(value), budget)


def _within(text: str, budget: int) -> str:
    if tokens.fits(text, budget):
        return text
    return tokens.clip(text, budget - 2) + "…" if budget > 0 else ""
