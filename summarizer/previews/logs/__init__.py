def preview(text: str, name: str, budget: int) -> str | None:
    return None
