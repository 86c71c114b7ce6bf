"""JMESPath on stored JSON and JSON Lines."""


def run_query(text: str, expression: str, budget: int) -> str:
    """The result as compact JSON, then any notes, in at most `budget` tokens.

    JSON Lines are one array. Raises `CtxfsError` for a bad expression or a text that is no JSON.
    """
    # Previews read JSON with this package too, and should not pay for loading jmespath.
    from . import collector
    from .answer import answer

    with collector.paused():
        return answer(text, expression, budget)
