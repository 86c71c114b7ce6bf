"""The embedding model, run on one processor core and never on the network."""

import functools
import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import switch

DIMENSIONS = 384
Vector = NDArray[np.int8]
"""Only its direction counts."""

_MOST_TOKENS = 128  # what the model was trained on
_MOST_PIECES_A_WORD = 2.5


class Model:
    def __init__(self, weights: bytes, vocabulary: bytes) -> None:
        # Its official builds report to their maker unless this is set before they load.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        import tokenizers

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3  # errors only
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        tokenizer = tokenizers.Tokenizer.from_str(vocabulary.decode())
        tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()

    def knows(self, words: str) -> bool:
        """Whatever it must spell out piece by piece looks to it like any other gibberish."""
        pieces = len(self._tokenizer.encode(words, add_special_tokens=False))
        return 0 < pieces <= _MOST_PIECES_A_WORD * len(words.split())

    def embed(self, text: str) -> Vector:
        """One at a time: in a batch, quantisation would make a vector depend on the others."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return np.rint(mean * (127 / float(np.abs(mean).max()))).astype(np.int8)


def load(home: Path) -> Model | None:
    """None if search by meaning is off, or the model or its libraries are damaged."""
    stamp = switch.stamp(home)
    return _load(home, stamp) if stamp else None


@functools.lru_cache(maxsize=1)
def _load(home: Path, _stamp: switch.Stamp) -> Model | None:
    files = switch.intact_files(switch.folder(home))
    try:
        return Model(*files) if files else None
    except (ImportError, AttributeError):  # the latter from a release older than the extra names
        return None
