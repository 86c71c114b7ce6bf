import re
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def test_the_python_example_runs():
    [example] = re.findall(
        r"(?s)```python\n(.*?)```", (CHECKOUT / "docs/python.md").read_text("utf-8")
    )
    names = {}
    exec(example, names)
    assert names["path"].startswith("/outputs/")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
