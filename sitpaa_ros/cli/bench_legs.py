"""`sitpaa bench legs`."""

import argparse
from functools import partial

from sitpaa_ros.bench.legs import slow
from sitpaa_ros.bench.legs.recorded import Condition, compare, tune_paper, unseen_people
from sitpaa_ros.bench.legs.scoring import Scores
from sitpaa_ros.bench.scores import percent, plot_confusions, table
from sitpaa_ros.cli.options import add_config, add_plots, add_seeded_work, count
from sitpaa_ros.config import load_config
from sitpaa_ros.legs.person import STATE_NAMES
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.parallel import run_all
from sitpaa_ros.recordings.files import data_folder
from sitpaa_ros.recordings.mocap import list_clips

_AGAINST_THE_PAPER = [Condition(moving=False), Condition(moving=True)]
_HARDER = [
    Condition(False, "pessimistic"),
    Condition(True, "pessimistic"),
    Condition(True, "shadowed"),
    Condition(True, rate=5.0),
    Condition(True, rate=50.0),
]
_HEADER = ["Condition", "Method", "Balanced accuracy", "False walking", "Walking missed", "Delay"]
_SLOW_HEADER = ["Pace", "Aid", "Scan", "Called walking", "First after", "On foot"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--views", type=count, default=3, help="of each clip; default: 3")
    parser.add_argument("--clips", type=count, help="use only about this many, for a quick look")
    parser.add_argument("--walkers", type=count, default=20, help="slow ones; default: 20")
    parser.add_argument("--only", choices=("recorded", "slow"), help="`slow` needs no data")
    parser.add_argument(
        "--clip-labels", action="store_true", help="score by the labels that the clips come with"
    )
    add_config(parser)
    add_seeded_work(parser)
    add_plots(parser)


def run(arguments: argparse.Namespace) -> None:
    settings = load_config(arguments.config).leg_state
    if arguments.only != "slow":
        _recorded(arguments, settings)
    if arguments.only != "recorded":
        _slow(arguments, settings)


def _slow(arguments: argparse.Namespace, settings: LegSettings) -> None:
    seeds, rows = range(arguments.seed, arguments.seed + arguments.walkers), []
    for case in slow.CASES:
        shares = slow.measure(case, seeds, settings, arguments.workers)
        pace, delay = (
            (f"{case.speed} m/s", _seconds(shares.delay)) if case.speed else ("shuffles", "")
        )
        scan = "with" if case.scan else "without"
        rows.append([pace, case.aid, scan, percent(shares.walking), delay, percent(shares.on_foot)])
    print(table(f"{len(seeds)} simulated slow walkers, with typical errors", _SLOW_HEADER, rows))


def _recorded(arguments: argparse.Namespace, settings: LegSettings) -> None:
    workers = arguments.workers
    against_the_paper, harder = (
        [condition._replace(clip_labels=arguments.clip_labels) for condition in conditions]
        for conditions in (_AGAINST_THE_PAPER, _HARDER)
    )
    for_tuning, clips = (
        half[:: max(len(half) // (arguments.clips or len(half)), 1)]
        for half in unseen_people(list_clips(data_folder("mocap")))
    )
    seeds = range(arguments.seed, arguments.seed + arguments.views)
    tune = partial(tune_paper, for_tuning, arguments.seed)
    fits = run_all(tune, against_the_paper, "tuning the paper's method", workers)
    tuned = dict(zip(against_the_paper, fits, strict=True))
    results = {
        condition: compare(clips, condition, seeds, settings, tuned.get(condition), workers)
        for condition in against_the_paper + harder
    }

    people = len({(clip.source, clip.subject) for clip in clips})
    title = f"Recorded motion of {people} unseen people, {len(clips)} clips, through simulated UWB"
    rows = [
        [condition, method, *_cells(scores)]
        for condition, methods in results.items()
        for method, scores in methods.items()
    ]
    print(table(title, _HEADER, rows))
    for condition in against_the_paper:
        counts = results[condition]["default"].counts
        shares = [
            [name, *(percent(cell / max(row.sum(), 1)) for cell in row)]
            for name, row in zip(STATE_NAMES[1:], counts[1:], strict=True)
        ]
        print(table(f"The default's answers; {condition}", ["Truth", *STATE_NAMES], shares))
        matrices = {method: scores.counts for method, scores in results[condition].items()}
        path = arguments.out / f"legs_{'moving' if condition.moving else 'still'}.png"
        plot_confusions(matrices, STATE_NAMES, path)
    print(f"Plots are in {arguments.out}.")


def _cells(scores: Scores) -> list[str]:
    shares = scores.accuracy, scores.false_walking, scores.missed_walking
    return [*map(percent, shares), _seconds(scores.median_delay)]


def _seconds(delay: float) -> str:
    return f"{delay:.2f} s".replace("inf s", "never")
