"""The report's plots. This is the only module that needs matplotlib."""

import contextlib
import io
import itertools
import statistics
import warnings
from collections.abc import Generator, Mapping, Sequence
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from ..comparison import Comparison, by_strategy, recall
from . import wording

# Okabe and Ito's colours, which colour-blind readers tell apart, in the order of the strategies.
COLOURS = ("#888888", "#e69f00", "#cc79a7", "#0072b2", "#009e73", "#d55e00", "#56b4e9")
_MARKERS = "osD^vP*"
_INCHES = (6, 3.8)
_STYLE: Any = {
    "text.parse_math": False,  # a name may hold a dollar sign
    "svg.fonttype": "none",
    "svg.hashsalt": "ctxfs",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.alpha": 0.25,
}
_THOUSANDS = "{x:,.0f}"


def windows(
    sizes: Mapping[str, Sequence[int]],
    title: str = wording.WINDOW_PLOT,
    colours: Sequence[str] = COLOURS,
) -> bytes:
    """An SVG of each strategy's window at each turn."""
    svg = io.BytesIO()
    with _drawing(svg, title) as axes:
        for (name, tokens), colour in zip(sizes.items(), itertools.cycle(colours)):
            axes.plot(range(1, len(tokens) + 1), tokens, ".-", ms=4, label=name, color=colour)
        axes.set(xlabel="turn", ylabel="tokens in the request", ylim=(0, None))
        axes.xaxis.get_major_locator().set_params(integer=True)
        axes.yaxis.set_major_formatter(_THOUSANDS)
    return svg.getvalue()


def recall_against_tokens(runs: Sequence[Comparison]) -> bytes:
    """An SVG of keyword recall or, where no question was asked, of needle recall."""
    svg = io.BytesIO()
    styles = zip(itertools.cycle(COLOURS), itertools.cycle(_MARKERS))
    with _drawing(svg, wording.RECALL_PLOT) as axes:
        for (name, outcomes), (colour, marker) in zip(
            by_strategy(runs).items(), styles, strict=False
        ):
            found = recall(outcomes)
            if found.keywords is None:
                share, sizes = found.needles, [n for o in outcomes for n in o.replay.windows]
                axes.set(xlabel="tokens a request, on average", ylabel="needle recall")
            else:
                share, sizes = found.keywords, [a.tokens for o in outcomes for a in o.answers]
                axes.set(xlabel="tokens a question, on average", ylabel="keyword recall")
            axes.plot(statistics.fmean(sizes), share, marker, ms=10, label=name, color=colour)
        axes.set(xlim=(0, axes.get_xlim()[1] * 1.05), ylim=(-0.05, 1.05))
        axes.xaxis.set_major_formatter(_THOUSANDS)
        axes.yaxis.set_major_formatter("{x:.0%}")
    return svg.getvalue()


@contextlib.contextmanager
def _drawing(svg: io.BytesIO, title: str) -> Generator[Any]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser draws the text, in its own fonts
        figure: Any = Figure(figsize=_INCHES, layout="constrained")
        axes = figure.add_subplot()
        axes.set_title(title, loc="left", fontweight="bold")
        yield axes
        figure.legend(loc="outside lower center", ncols=2, frameon=False)
        figure.savefig(svg, format="svg", metadata={"Date": None})
