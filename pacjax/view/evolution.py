"""Pictures of an evolution run: its fitness, its species and its champion's network."""

from pathlib import Path

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from pacjax.core import moves
from pacjax.core.env import Env
from pacjax.learn.neat.graph import GraphOptions
from pacjax.learn.policy import Blueprint
from pacjax.runs.folder import Row, Run
from pacjax.runs.policy import read_header
from pacjax.view.curves import save

_MAX_COLUMNS = 400  # generations sampled for the species
_MAX_LABELS = 80  # inputs beyond which their numbers would overlap
_POSITIVE, _NEGATIVE = "tab:green", "tab:red"


def plot_evolution(run: Run, env: Env) -> None:
    """Draws into the run's folder whichever of the pictures apply to its learner."""
    rows = run.metrics
    if "best_fitness" in rows[0]:
        _plot_fitness(rows, run.path / "fitness.png")
    if "parents_fitness" in rows[0]:
        _plot_recap(rows, run.path / "recap.png")
    champion = run.policy
    if isinstance(plan := champion.act, Blueprint) and isinstance(plan.network, GraphOptions):
        _plot_species(run.generations, run.path / "species.png")
        graph = plan.network.build(env.game, plan.seat, plan.observation)
        outputs = (
            ["value"]
            if graph.per_action
            else [*moves.NAMES, *map(str, range(len(moves.NAMES), graph.num_outputs))]
        )
        weights = {name: np.asarray(array) for name, array in champion.params.items()}
        _draw_graph(weights, plan.network, outputs[: graph.num_outputs], run.path / "network.png")


def _plot_fitness(rows: list[Row], out: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name in ("best", "mean"):
        axes.plot(
            [row["update"] for row in rows],
            [row[f"{name}_fitness"] for row in rows],
            ".-",
            ms=3,
            lw=1,
            label=name,
        )
    axes.set(xlabel="generation", title="fitness")
    axes.grid(alpha=0.3)
    axes.legend()
    save(figure, out)


def _plot_recap(rows: list[Row], out: Path) -> None:
    """The fitness of the selected, which in agar is their strength, above the game's own shares."""
    names = ["parents_fitness", *(name for name in rows[0] if name.endswith("%"))]
    figure = Figure(figsize=(7, 1 + 2 * len(names)), layout="constrained")
    for name, [axes] in zip(names, figure.subplots(len(names), sharex=True, squeeze=False), strict=True):
        axes.plot([row["update"] for row in rows], [row[name] for row in rows], ".-", ms=3, lw=1)
        axes.set(title=name.replace("parents_fitness", "fitness of the selected"))
        axes.grid(alpha=0.3)
    axes.set(xlabel="generation")
    save(figure, out)


def _plot_species(files: list[Path], out: Path) -> None:
    shown = np.unique(np.linspace(0, len(files) - 1, _MAX_COLUMNS).astype(int))
    censuses = [read_header(files[index])["species"] for index in shown]
    numbers = sorted({number for census in censuses for number in census}, key=int)
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.stackplot(shown + 1, [[census.get(number, 0) for census in censuses] for number in numbers])
    axes.set(xlabel="generation", ylabel="genomes", title="species, the oldest lowest")
    axes.margins(0)
    save(figure, out)


def _draw_graph(weights: dict[str, np.ndarray], options: GraphOptions, outputs: list[str], out: Path) -> None:
    """Inputs on the left and outputs on the right; a hidden node stands by its longest way to an output."""
    links = np.concatenate([weights["from_inputs"], weights["from_nodes"]])
    inputs, is_output = len(weights["from_inputs"]), np.arange(options.max_nodes) < len(outputs)
    layer = np.where(is_output, 0, -1)
    for depth in range(int(weights["depth"])):
        layer[(links[inputs:, layer == depth] != 0).any(1)] = depth + 1
    layer = np.concatenate([np.where(links[:inputs].any(1), layer.max() + 1, -1), layer])
    places = np.zeros((len(links), 2))
    for depth in range(layer.max() + 1):
        count = np.count_nonzero(layer == depth)
        places[layer == depth] = np.stack([np.full(count, -depth), 1 - (np.arange(count) + 0.5) / count], 1)

    figure = Figure(figsize=(10, 7), layout="constrained")
    axes = figure.subplots()
    sources, targets = np.nonzero(links)
    strengths = links[sources, targets]
    widths = 0.2 + 2 * np.abs(strengths) / np.abs(strengths).max(initial=1e-9)
    lines = np.stack([places[sources], places[inputs + targets]], 1)
    axes.add_collection(
        LineCollection(
            list(lines),
            linewidths=widths,
            colors=np.where(strengths > 0, _POSITIVE, _NEGATIVE).tolist(),
            alpha=0.6,
        )
    )
    for index in np.flatnonzero(layer >= 0):
        node, (x, y) = index - inputs, places[index]
        if node >= 0:
            label = "\n".join(
                [*outputs[node : node + 1], options.activation_options[weights["activation"][node]]]
            )
            axes.annotate(
                label,
                (x, y),
                ha="center",
                va="center",
                size=8,
                bbox={"boxstyle": "round", "fc": "white"},
            )
        elif np.count_nonzero(layer[:inputs] >= 0) <= _MAX_LABELS:
            axes.annotate(f"input {index} ", (x, y), ha="right", va="center", size=7)
    axes.set(
        xlim=(-layer.max() - 0.3, 0.2),
        ylim=(0, 1),
        title="the champion: green links are positive, red negative",
    )
    axes.set_axis_off()
    save(figure, out)
