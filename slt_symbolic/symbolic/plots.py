"""A comparison as a figure."""

from __future__ import annotations

import math
from itertools import cycle, groupby
from pathlib import Path

from slt_symbolic.errors import Error
from slt_symbolic.numeric import certified
from slt_symbolic.symbolic.comparing import Comparison
from slt_symbolic.symbolic.printed import text
from slt_symbolic.symbolic.rewriting import free_names

_FORMATS = {".png": {"Software": None}, ".pdf": {"CreationDate": None}, ".svg": {"Date": None}}
_COLOURS = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
)  # Told apart by the colour-blind.
_DECADES_SHOWN = 12


def require_format(path: str) -> None:
    if Path(path).suffix.lower() not in _FORMATS:
        raise Error("a figure is a .png, .pdf or .svg file: change the extension", path)


def draw(comparison: Comparison, path: str) -> None:
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise Error("figures need matplotlib: run `pip install 'slt-symbolic[plot]'`") from error

    require_format(path)
    figure = Figure(figsize=(6.4, 4.4), layout="constrained")
    strip, axes = figure.subplots(2, 1, sharex=True, height_ratios=(1, 24))
    places, name = [float(point) for point in comparison.points], comparison.over.name
    level = comparison.trivial
    line = float(certified.evaluate(level)) if level is not None and not free_names(level) else None
    colours = dict(zip([curve.name for curve in comparison.curves], cycle(_COLOURS)))
    heights = []
    for curve, style in zip(comparison.curves, cycle(("-", "--", "-.", ":"))):
        values = [float(result.value) if result else math.nan for result in curve.results]
        heights += [value for value in values if math.isfinite(value)]
        label = "; ".join([curve.name, *curve.useful]) if curve.onsets else curve.name
        axes.plot(places, values, style, color=colours[curve.name], label=label.replace("$", r"\$"))
        for onset in curve.onsets if line is not None else ():
            axes.plot([float(onset)], [line], "o", color=colours[curve.name], markersize=5, zorder=3)
    if not heights or not all(map(math.isfinite, places)):
        raise Error(
            f"the numbers up to {name} = {text(comparison.over.stop)} are too large to draw: plot a logarithm"
        )
    positive = [height for height in heights if height > 0]
    if comparison.over.is_logarithmic:
        axes.set_xscale("log")
    if positive and min(heights) >= 0 and max(positive) > 50 * min(positive):
        axes.set_yscale("log")
        # A tail falls so fast that all else would be flat beside it.
        if min(positive) < (floor := min(max(positive), 1) / 10**_DECADES_SHOWN):
            axes.set_ylim(floor, 4 * max(positive))
    if line is not None and max(heights) >= line:
        bottom, top = axes.get_ylim()
        axes.axhspan(line, top, color="0.92", zorder=0, label=f"trivial: {level} or more")
        axes.set_ylim(bottom, top)
    for best, run in groupby(range(len(places)), key=lambda k: comparison.tightest[k]):
        indices = list(run)
        colour = colours[best[0]] if len(best) == 1 else "0.6" if best else "white"
        strip.axvspan(places[max(indices[0] - 1, 0)], places[indices[-1]], color=colour, linewidth=0)
    strip.set_ylabel("tightest", rotation=0, ha="right", va="center")
    strip.tick_params(which="both", left=False, labelleft=False, bottom=False)
    axes.set(xlabel=name, ylabel="bound", xlim=(float(comparison.over.start), float(comparison.over.stop)))
    axes.grid(color="0.85", linewidth=0.5)
    figure.legend(loc="outside lower center", frameon=False, fontsize="small")
    try:
        figure.savefig(path, dpi=200, metadata=_FORMATS[Path(path).suffix.lower()])
    except OSError as error:
        raise Error(f"cannot write this file: {error.strerror}", path) from error
