"""`sitpaa bench follow`."""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from sitpaa_ros.bench.follow import scenarios
from sitpaa_ros.bench.follow.metrics import Metrics
from sitpaa_ros.bench.follow.trials import OURS, Study
from sitpaa_ros.bench.legs.recorded import unseen_people
from sitpaa_ros.bench.scores import percent, table
from sitpaa_ros.cli.options import add_config, add_plots, add_seeded_work, count
from sitpaa_ros.config import Config, load_config
from sitpaa_ros.errors import InputError
from sitpaa_ros.recordings.files import data_folder
from sitpaa_ros.recordings.mocap import list_clips, read_motion
from sitpaa_ros.sim.picture import draw_from_above
from sitpaa_ros.sim.uwb import ERROR_LEVELS
from sitpaa_ros.sim.world import STEP

Columns = dict[str, Callable[[Sequence[Metrics]], str]]
_TYPICAL, _PESSIMISTIC = ERROR_LEVELS["typical"], ERROR_LEVELS["pessimistic"]
_START = round(5.0 / STEP)
_IN_PLACE = {"stopped", "lingering", "sit_down", "seated", "stand_up"}


def _rms(series: Sequence[np.ndarray]) -> str:
    return f"{np.sqrt(np.mean(np.concatenate(series) ** 2)):.3f} m"


_FOLLOWING: Columns = {
    "RMS gap error": lambda runs: _rms([run.gap_errors for run in runs]),
    "The same, after the first 5 s": lambda runs: _rms([run.gap_errors[_START:] for run in runs]),
    "RMS off the path": lambda runs: _rms([run.path_errors for run in runs]),
    "Acceleration": lambda runs: f"{np.mean([run.acceleration for run in runs]):.2f} m/s^2",
    "Jerk": lambda runs: f"{np.mean([run.jerk for run in runs]):.2f} m/s^3",
    "In the personal zone": lambda runs: percent(np.mean([run.personal_zone for run in runs])),
}
_STAYING: Columns = {
    "Mean travel": lambda runs: f"{np.mean([run.travel for run in runs]):.3f} m",
    "Mean turning": lambda runs: f"{np.mean([run.turning for run in runs]):.3f} rad",
    "No motion at all": lambda runs: percent(np.mean([r.travel + r.turning == 0 for r in runs])),
}
_CONTACTS: Columns = {
    "Contacts": lambda runs: str(sum(run.closest <= 0 for run in runs)),
    "Of those, while driving": lambda runs: str(sum(run.closest_driving <= 0 for run in runs)),
    "Least room while driving": lambda runs: f"{min(run.closest_driving for run in runs):.2f} m",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--runs", type=count, default=50, help="of each study; default: 50")
    parser.add_argument("--hazards", type=count, default=1000, help="runs; default: 1000")
    add_config(parser)
    add_seeded_work(parser)
    add_plots(parser)


def run(arguments: argparse.Namespace) -> None:
    config, first = load_config(arguments.config), arguments.seed * 1_000_000
    seeds, many = (range(first, first + runs) for runs in (arguments.runs, arguments.hazards))
    slow = partial(scenarios.tour, speeds=(0.35, 0.45))
    easy = partial(scenarios.tour, speeds=(0.5, 0.8), errors=_TYPICAL)
    brisk = partial(scenarios.tour, speeds=(0.8, 1.4), errors=_TYPICAL)
    tours = [
        Study("0.35 to 0.45 m/s, limit 0.5", partial(slow, errors=_TYPICAL), seeds, 0.5),
        Study("0.5 to 0.8 m/s, limit 1.0", easy, seeds, 1.0),
        Study("0.8 to 1.4 m/s, limit 1.6", brisk, seeds, 1.6),
        Study("0.35 to 0.45 m/s, pessimistic", partial(slow, errors=_PESSIMISTIC), seeds, 0.5),
    ]
    stays = [
        Study("simulated", partial(scenarios.in_place, errors=_TYPICAL), seeds),
        Study("simulated, pessimistic", partial(scenarios.in_place, errors=_PESSIMISTIC), seeds),
        *_recorded_stays(4 * arguments.runs),
    ]
    shadowed = partial(scenarios.hazards, errors=ERROR_LEVELS["shadowed"])
    ours = partial(Study, followers=[OURS])
    hazards = [
        ours("shadows and dropouts", shadowed, many),
        Study("the same, the first runs", shadowed, seeds),
        ours("the same, limit 1.6", shadowed, seeds, 1.6),
        ours("pessimistic", partial(scenarios.hazards, errors=_PESSIMISTIC), seeds),
        ours("steady shadow, with a scan", partial(scenarios.steady_shadow, scan=True), seeds),
        ours("steady shadow, UWB alone", partial(scenarios.steady_shadow, scan=False), seeds),
    ]
    for title, studies, columns in (
        ("Following a simulated walker round corners", tours, _FOLLOWING),
        ("While the person shuffles, squats and sits", stays, _STAYING),
        ("Dead stops and turn-backs of simulated people", hazards, _CONTACTS),
    ):
        rows = [
            [study.title, len(runs), follower, *(cell(runs) for cell in columns.values())]
            for study in studies
            for follower, runs in study.run(config, arguments.workers).items()
        ]
        print(table(title, ["Study", "Runs", "Follower", *columns], rows), flush=True)
    _plot(tours[2], config, arguments.out / "follow.png")
    print(f"Plots are in {arguments.out}.")


def _recorded_stays(most: int) -> list[Study]:
    try:
        _, clips = unseen_people(list_clips(data_folder("mocap")))
    except InputError as error:
        print(f"Leaving out the recorded people. {error}")
        return []
    paths = [clip.path for clip in clips if set(read_motion(clip.path).labels) <= _IN_PLACE]
    return [Study("recorded, unseen", partial(scenarios.recorded, errors=_TYPICAL), paths[:most])]


def _plot(study: Study, config: Config, path: Path) -> None:
    worlds = study.worlds(config, study.cases[0])
    figure = Figure(figsize=(5.5 * len(worlds), 5.5), layout="constrained")
    for place, (name, world) in enumerate(worlds.items(), start=1):
        draw_from_above(figure.add_subplot(1, len(worlds), place, title=name), world)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=110)
