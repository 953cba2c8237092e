"""A picture of a simulated run: the paths from above, and what was decided when."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from sitpaa_ros.recordings.files import written_whole
from sitpaa_ros.sim.world import World

Timeline = Sequence[tuple[float, str]]
_INK, _BLUE, _GREEN, _ORANGE, _PURPLE = "#1c2430", "#4c8be2", "#2fa35a", "#f0a020", "#a266d9"
_RED, _GREY, _STONE = "#d32f2f", "#c4cad2", "#8a929c"
_COLOURS = {
    **dict.fromkeys(("stopped", "parked", "seated", "sitting", "upright"), _BLUE),
    **dict.fromkeys(("walking", "following", "standing"), _GREEN),
    **dict.fromkeys(("lingering", "leaning_forward"), _ORANGE),
    **dict.fromkeys(("sit_stand", "sit_down", "stand_up"), _PURPLE),
    **dict.fromkeys(("holding", "fall", "lying"), _RED),
    "approaching": "#9bd6ae",
}


def draw_from_above(axes: Axes, world: World) -> None:
    wearer, *others = world.tracks()
    for number, (x1, y1, x2, y2) in enumerate(world.room.segments):
        width = 4 if number < world.room.wall_count else 1.5
        axes.plot([x1, x2], [y1, y2], color=_STONE, linewidth=width)
    for x, y, radius in world.room.circles:
        axes.add_patch(Circle((x, y), radius, color=_STONE))
    for number, other in enumerate(others):
        axes.plot(*other.places.T, ":", color=_STONE, label=None if number else "bystander")
    colours = [_COLOURS.get(label, _GREY) for label in wearer.labels]
    x, y = wearer.places.T
    axes.scatter(x, y, s=14, c=colours, label="person")
    robot = np.array(world.history.robot)[:, :2]
    axes.plot(*robot.T, color=_INK, label="robot")
    axes.add_patch(Circle(tuple(robot[-1]), world.robot.radius, color=_INK, alpha=0.8))
    axes.set(xlabel="x, m", ylabel="y, m")
    axes.set_aspect("equal", "datalim")
    axes.legend(frameon=False, loc="best")


def draw_run(world: World, decided: Mapping[str, Timeline], path: Path) -> None:
    """`decided` has a named timeline for each thing that the robot believed or did."""
    figure = Figure(figsize=(12, 4.4), layout="constrained")
    axes = figure.subplot_mosaic("ab;ac", gridspec_kw={"width_ratios": [2, 3]})
    draw_from_above(axes["a"], world)
    times = world.history.times
    truth = list(zip(times, world.tracks()[0].labels.tolist(), strict=True))
    _draw_timelines(axes["b"], {"truth": truth, **decided}, times[-1])
    axes["c"].fill_between(times, world.history.speeds, color=_INK, alpha=0.8, linewidth=0)
    axes["c"].set(xlim=(0, times[-1]), xlabel="time, s", ylabel="robot's speed, m/s")
    with written_whole(path) as draft:
        figure.savefig(draft, dpi=100)


def _draw_timelines(axes: Axes, timelines: Mapping[str, Timeline], end: float) -> None:
    for row, timeline in enumerate(timelines.values()):
        changes = [next(same) for _, same in groupby(timeline, key=lambda item: item[1])]
        for (start, name), (stop, _) in zip(changes, [*changes[1:], (end, "")], strict=False):
            axes.barh(row, stop - start, 0.8, start, color=_COLOURS.get(name, _GREY))
            if stop - start > 0.011 * end * len(name):
                axes.text((start + stop) / 2, row, name, ha="center", va="center", size=8)
    axes.set_yticks(range(len(timelines)), list(timelines))
    axes.set(xlim=(0, end), ylim=(len(timelines) - 0.5, -0.5))
