"""Search by meaning: the extra `semantic`.

`switch` says whether it is on, and is all that is imported while it is off. When it is on, the
indexer cuts the newest text (`coverage`) into `passages`, has the `model` embed them, and keeps the
vectors in `sheets` (`embedder`). A search compares its query with them (`likeness`), and adds the
result to the scores of the line ranker (`fusion`).
"""
