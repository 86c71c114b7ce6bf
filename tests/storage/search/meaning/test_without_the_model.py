import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from ctxfs.server.cli.semantic import semantic
from ctxfs.storage import content
from ctxfs.storage.search.meaning import coverage, passages, sheets, switch

SEARCH = """
import sys
from ctxfs.server.api import Ctxfs
ctxfs = Ctxfs()
ctxfs.offload("a quokka", path="/a.md")
assert "quokka" in ctxfs.search("quokka")
print(*(name for name in sys.modules if name.split(".")[0] in sys.argv or ".meaning." in name))
"""


def test_a_search_loads_none_of_the_libraries_while_it_is_off():
    command = [sys.executable, "-c", SEARCH, "onnxruntime", "tokenizers", "huggingface_hub"]
    loaded = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    assert sorted(name.rpartition(".")[2] for name in loaded) == ["switch", "wording"]


def test_a_folder_without_the_model_is_refused_and_it_stays_off(project):
    if not switch.has_libraries():
        pytest.skip("needs the extra")
    (project / "onnx").mkdir()
    for name in ("onnx/model_quantized.onnx", "tokenizer.json"):
        (project / name).write_text("something else")
    refused = CliRunner().invoke(semantic, ["on", "--from", str(project)])
    assert "does not hold onnx/model_quantized.onnx" in str(refused.exception)
    assert "is off" in CliRunner().invoke(semantic, ["status"]).output


def test_only_the_end_of_a_huge_file_is_covered(store):
    lines = "".join(f"{n} {'x' * 50_000}\n" for n in range(160))
    file = store.write("/huge.txt", content.from_text(lines))
    covered = coverage.of_workspace(store)
    assert covered.pages == [page.id for page in store.pages(file)][-83:]
    assert covered.share == pytest.approx(83 / 160, abs=0.01)


def test_outdated_versions_are_not_covered(store):
    store.write("/plan.md", content.from_text("old plan"))
    coverage.of_workspace(store)
    file = store.write("/plan.md", content.from_text("new plan"))
    assert coverage.of_workspace(store).pages == [next(store.pages(file)).id]


def test_a_stored_vector_is_reused_for_the_same_words(tmp_path):
    [first], [second] = passages.cut(b"retry 1 failed"), passages.cut(b"retry 2 failed")
    vector = np.arange(384).astype(np.int8)
    sheets.write(tmp_path, sheets.rows_of(7, [(first, vector)]), replacing=[])
    known = sheets.Known(sheets.read(tmp_path))
    assert known.vector(second, embed=pytest.fail).tolist() == vector.tolist()


def test_the_pages_of_a_damaged_sheet_are_missing_again(tmp_path):
    sheets.write(tmp_path, sheets.rows_of(1, []), replacing=[])
    [damaged] = tmp_path.glob("*.vectors")
    damaged.write_bytes(damaged.read_bytes()[:-1])
    sheets.write(tmp_path, sheets.rows_of(2, []), replacing=[])
    assert sheets.missing([1, 2], sheets.read(tmp_path)) == [1]
    assert not damaged.exists()
