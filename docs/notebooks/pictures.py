"""The notebooks' pictures. Each function draws what it is given, but for ``benchmark``, which also measures."""

import cmath
import re
import subprocess
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch, Rectangle

BLUE, ORANGE, GREY = "#2b6cb0", "#dd8a1e", "#e4e4e4"
LIBRARIES = Path(__file__).resolve().parents[2] / "generated_c"
_MICROSECONDS = {"ns": 1e-3, "us": 1, "ms": 1e3}

plt.rcParams.update({"axes.spines.top": False, "axes.spines.right": False, "figure.constrained_layout.use": True})


def bars(groups, label):
    """``groups`` maps the name of each group to a dictionary from series to values."""
    series = list(dict.fromkeys(name for group in groups.values() for name in group))
    _, axes = plt.subplots(figsize=(8, 1 + 0.3 * len(groups) * len(series)))
    height = 0.8 / len(series)
    for i, name in enumerate(series):
        values = [float(group.get(name, 0)) for group in groups.values()]
        drawn = axes.barh([row + (i + 0.5) * height - 0.4 for row in range(len(groups))], values, height, label=name)
        axes.bar_label(drawn, [f"{x:.0f}" if x >= 100 else f"{x:.3g}" for x in values], padding=3)
    axes.set_yticks(range(len(groups)), list(groups))
    axes.set_xlabel(label)
    axes.margins(x=0.12)
    axes.invert_yaxis()
    if len(series) > 1:
        axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1.03, 0.5))


def benchmark(curve, rows):
    """Build a committed library, time it on this machine, and draw these rows for each back end that runs here."""
    subprocess.run(["make", "-s", "-j2", "-C", LIBRARIES / curve, "bench"], check=True, stdout=subprocess.DEVNULL)
    printed = subprocess.run([LIBRARIES / curve / "bench"], check=True, capture_output=True, text=True).stdout
    table = {name: cells for name, *cells in (re.split(r"\s{2,}", line) for line in printed.splitlines())}
    times = {row: [float(x) * _MICROSECONDS[unit] for x, unit in map(str.split, table[row])] for row in rows}
    bars({row: dict(zip(table["Back end"], times[row])) for row in rows}, f"microseconds on {curve}, on this machine")


def moving_block(W, n):
    """Two rows of a net, and the block at each step of the double-and-add walk to ``n``."""
    centres = [n >> shift for shift in reversed(range(n.bit_length()))]
    columns = range(-2, n + 5)
    _, panels = plt.subplots(len(centres), figsize=(10, 1.05 * len(centres)), sharex=True, squeeze=False)
    for (axes,), centre in zip(panels, centres):
        axes.add_patch(Rectangle((centre - 3.5, -0.5), 8, 1, color=BLUE, alpha=0.3, linewidth=0))
        axes.add_patch(Rectangle((centre - 1.5, 0.5), 3, 1, color=ORANGE, alpha=0.4, linewidth=0))
        for i in columns:
            for j in (0, 1):
                axes.text(i, j, str(W[i, j]), ha="center", va="center", color="black" if W[i, j] else "red")
        axes.set(xlim=(-2.5, n + 4.5), ylim=(-0.5, 1.5), xticks=columns, yticks=(0, 1), ylabel="m")
        axes.set_title(f"centre {centre}", loc="left", fontsize=10)
    axes.set_xlabel("n")


def zero_patterns(curve, elements):
    """For each named element, the matrix over Fp of the product by it."""
    basis = [curve.element([int(i == j) for j in range(curve.k)]) for i in range(curve.k)]
    colours = {"zero": GREY, "one": ORANGE, "other": BLUE}
    figure, panels = plt.subplots(1, len(elements), figsize=(3 * len(elements), 3.6))
    for axes, (name, x) in zip(panels, elements.items()):
        rows = [[min(int(c), 2) for c in curve.coefficients(x * b)] for b in basis]
        axes.pcolormesh(rows, cmap=ListedColormap(list(colours.values())), vmin=0, vmax=2, edgecolors="white")
        axes.set(title=name, aspect="equal", ylim=(curve.k, 0))
        axes.axis("off")
    patches = [Patch(color=colour, label=name) for name, colour in colours.items()]
    figure.legend(handles=patches, ncols=3, loc="outside lower center", frameon=False)


def lattice(r, eigenvalue, digits):
    """The pairs with ``a + b eigenvalue = 0`` modulo ``r``, and the given pairs of digits."""
    size = 3 * max(abs(int(d)) for pair in digits for d in pair)
    span = range(-size, size + 1)
    _, axes = plt.subplots(figsize=(7.5, 5))
    axes.scatter(*zip(*digits), s=10, color=ORANGE, label="the digits of a scalar")
    points = [(a, b) for a in span for b in span if (a + b * eigenvalue) % r == 0]
    axes.scatter(*zip(*points), color=BLUE, label=f"a + {eigenvalue} b = 0 mod {r}")
    axes.set(xlabel="a", ylabel="b", aspect="equal")
    axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))


def cost_lines(ratios, lines, crossing):
    """``lines`` maps each name to its costs at the ratios."""
    _, axes = plt.subplots(figsize=(7, 4))
    for name, costs in lines.items():
        axes.plot(ratios, costs, label=name)
    axes.axvline(crossing, color="gray", linestyle=":", label=f"break-even, {crossing:.1f}")
    axes.set(xlabel="cost of an inversion over that of a product, in Fp", ylabel="cost of the loop, in products")
    axes.legend(frameon=False)


def traces(r, labelled):
    """A group of order ``r`` as a circle. ``labelled`` maps exponents to labels, and each is joined to its negative."""
    points = [cmath.exp(2j * cmath.pi * n / int(r)) for n in range(r)]
    _, axes = plt.subplots(figsize=(7, 4.5))
    axes.scatter([z.real for z in points], [z.imag for z in points], s=8, color="gray")
    axes.axhline(0, color="gray", linewidth=0.5)
    for n, label in labelled.items():
        z = points[n]
        axes.plot([z.real] * 2, [z.imag, 0], "o-", color=BLUE, markevery=[0])
        axes.annotate(label, (1.08 * z.real, 1.08 * z.imag), va="center")
    axes.plot(z.real, 0, "o", color=ORANGE)
    axes.annotate("one trace", (z.real - 0.05, 0.05), ha="right")
    axes.set(aspect="equal", xlim=(-1.1, 1.9))
    axes.axis("off")
