import json

import pytest

from ctxfs.server.results import replaced, replaced_in_any_shape

ROWS = [{"id": n, "name": f"customer {n}"} for n in range(200)]
LOG = "a line of the log\n" * 200
IMAGE = {"type": "image", "mimeType": "image/png", "data": "iVBORw0KGgo1" * 500}
FILE = {"type": "resource", "resource": {"uri": "repo://b.log", "text": LOG}}


def text(value):
    return {"type": "text", "text": value}


def outcome(replace, content, structured):
    """The new result, and the texts that were stored for it."""
    stored = []

    def stand_in(given):
        return stored.append(given) or "short" if len(given) > 2000 else None

    return replace({"content": content, "structuredContent": structured}, stand_in), stored


@pytest.fixture(params=[replaced, replaced_in_any_shape], ids=["proxy", "hook"])
def replace(request):
    return request.param


@pytest.mark.parametrize("structured", [{"result": ROWS}, ROWS], ids=["in a field", "bare"])
@pytest.mark.parametrize("values", [[ROWS], ROWS], ids=["one block", "a block each"])
def test_rows_that_come_twice_are_stored_once_as_json(replace, values, structured):
    new, [stored] = outcome(replace, [text(json.dumps(v, indent=2)) for v in values], structured)
    assert (new, json.loads(stored)) == ({"content": [text("short")]}, ROWS)


def test_what_only_the_structured_content_says_is_stored_too(replace):
    _, [stored] = outcome(replace, [text("ok"), text(LOG)], {"log": LOG, "status": "ok"})
    assert stored == f'ok\n{LOG}\n{{"log": "(the same as in content)", "status": "ok"}}'


@pytest.mark.parametrize("structured", [{"content": [IMAGE]}, {"png": IMAGE["data"], "width": 9}])
def test_an_image_is_never_stored_as_text(replace, structured):
    assert outcome(replace, [IMAGE], structured) == (None, [])
    new, [stored] = outcome(replace, [text(LOG), IMAGE], structured)
    assert (new["content"][1], IMAGE["data"] in stored) == (IMAGE, False)


def test_an_embedded_file_is_stored_once_and_leaves_the_result(replace):
    new, stored = outcome(replace, [FILE], {"file": LOG, "size": 7})
    assert (stored, new["content"][0]["resource"]["text"]) == ([LOG], "short")
    assert new["structuredContent"] == {"file": "(the same as in content)", "size": 7}
