"""`sitpaa bench safety`."""

import argparse
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from sitpaa_ros.bench.follow import stories
from sitpaa_ros.bench.follow.contacts import Verdict
from sitpaa_ros.bench.follow.safety import Score, trial
from sitpaa_ros.bench.follow.stories import Case, Sensors
from sitpaa_ros.bench.scores import percent, table
from sitpaa_ros.cli.options import add_config, add_seeded_work, count
from sitpaa_ros.config import load_config
from sitpaa_ros.parallel import run_all
from sitpaa_ros.sim.wiring import simulated_robot

Results = dict[Case, Score]
_RUNS_PER_RADAR = 4
_RUNS_PER_HELD_OUT = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name, default, meaning in (
        ("--with-scan", 3000, "eventful runs with a scan, a quarter with the radar too"),
        ("--uwb-alone", 1000, "eventful runs by UWB alone"),
        ("--stands", 300, "runs through shadows, with a scan and again without"),
        ("--minutes", 60, "of steady walking, for each set of sensors"),
    ):
        parser.add_argument(
            name, type=count, default=default, help=f"{meaning}; default: {default}"
        )
    parser.add_argument("--only", choices=list(_STUDIES), help="run one study")
    parser.add_argument(
        "--held-out", action="store_true", help="add runs with the troubles kept out of tuning"
    )
    add_config(parser)
    add_seeded_work(parser)


def run(arguments: argparse.Namespace) -> None:
    config = simulated_robot(load_config(arguments.config))
    for name, cases in _cases(arguments).items():
        if arguments.only in (None, name):
            story, report = _STUDIES[name]
            scores = run_all(partial(trial, story, config), cases, name, arguments.workers)
            print(report(dict(zip(cases, scores, strict=True))), flush=True)


def _cases(arguments: argparse.Namespace) -> dict[str, list[Case]]:
    def seeded(runs: int, sensors: Sensors) -> list[Case]:
        return [Case(arguments.seed * 1_000_000 + number, sensors) for number in range(runs)]

    def with_held_out(*groups: list[Case]) -> list[Case]:
        shares = [group[: math.ceil(len(group) / _RUNS_PER_HELD_OUT)] for group in groups]
        held = [case._replace(held_out=True) for share in shares for case in share]
        return [case for group in groups for case in group] + held * arguments.held_out

    scanning = [
        case if case.seed % _RUNS_PER_RADAR else case._replace(sensors=Sensors.SCAN_AND_RADAR)
        for case in seeded(arguments.with_scan, Sensors.SCAN)
    ]
    stands = (seeded(arguments.stands, sensors) for sensors in (Sensors.SCAN, Sensors.UWB))
    walks = math.ceil(60 * arguments.minutes / stories.STEADY_WALK)
    return {
        "contacts": with_held_out(scanning, seeded(arguments.uwb_alone, Sensors.UWB)),
        "shadows": with_held_out(*stands),
        "stops": [case for sensors in Sensors for case in seeded(walks, sensors)],
    }


def _contacts(results: Results) -> str:
    counts: list[list[object]] = []
    for name, runs in _grouped(results):
        for who, is_wearer in ("wearer", True), ("bystander", False):
            touches = (contact for run in runs for contact in run.contacts)
            verdicts = Counter(one.verdict for one in touches if (one.person == 0) == is_wearer)
            counts.append([name, len(runs), who, *(verdicts[verdict] for verdict in Verdict)])
    progress = [
        [
            name,
            sum(run.bump is not None for run in runs),
            f"{np.nanmedian([run.walking_gap for run in runs]):.2f} m",
            _share([run.arrived for run in runs]),
            _share([run.arrived for run in runs if not run.excused]),
        ]
        for name, runs in _grouped(results)
    ]
    lines = [
        _line(
            case,
            one.t,
            f"{one.verdict.value}: {f'bystander {one.person}' if one.person else 'wearer'}, "
            f"robot at {one.speed:.2f} m/s"
            + ("" if math.isnan(one.warning) else f", {one.warning:.1f} s after first sight"),
            run,
        )
        for case, run in results.items()
        for one in run.contacts
    ]
    lines += _events(results, "into a wall or furniture", lambda run: [run.bump])
    verdict_names = [verdict.value.capitalize() for verdict in Verdict]
    header = [
        "Runs into a wall or furniture",
        "Median gap, walking",
        "Arrivals",
        "Of those free to",
    ]
    return "\n".join(
        [
            *lines,
            table(
                "\nContacts, in pure simulation",
                ["Sensors", "Runs", "With", *verdict_names],
                counts,
            ),
            table("The same runs", ["Sensors", *header], progress),
        ]
    )


def _shadows(results: Results) -> str:
    rows = [
        [name, _share([run.first_motion is None for run in runs])]
        for name, runs in _grouped(results)
    ]
    summary = table("\nA person stands through shadows", ["Sensors", "No motion at all"], rows)
    return "\n".join([*_events(results, "moves", lambda run: [run.first_motion]), summary])


def _stops(results: Results) -> str:
    rows = []
    for name, runs in _grouped(results):
        minutes = sum(run.walking_time for run in runs) / 60
        stops = sum(len(run.stops) for run in runs)
        gap = np.median([run.walking_gap for run in runs])
        arrivals = _share([run.arrived for run in runs])
        rows.append(
            [name, f"{minutes:.0f}", stops, f"{10 * stops / minutes:.1f}", f"{gap:.2f} m", arrivals]
        )
    header = ["Sensors", "Minutes", "Needless stops", "In 10 minutes", "Median gap", "Arrivals"]
    summary = table("\nSteady walks with typical errors", header, rows)
    return "\n".join([*_events(results, "stops", lambda run: run.stops), summary])


_STUDIES = {
    "contacts": (stories.eventful_walk, _contacts),
    "shadows": (stories.stand_in_shadows, _shadows),
    "stops": (stories.steady_walk, _stops),
}


def _name(case: Case) -> str:
    return case.sensors.value + ", held out" * case.held_out


def _grouped(results: Results) -> list[tuple[str, list[Score]]]:
    groups = defaultdict(list)
    for case in sorted(results, key=lambda case: (case.held_out, case.sensors.name)):
        groups[_name(case)].append(results[case])
    return list(groups.items())


def _share(flags: Sequence[bool]) -> str:
    return f"{percent(np.mean(flags))} of {len(flags)}" if flags else "no runs"


def _events(
    results: Results, what: str, times: Callable[[Score], Iterable[float | None]]
) -> list[str]:
    return [
        _line(case, t, what, run)
        for case, run in results.items()
        for t in times(run)
        if t is not None
    ]


def _line(case: Case, t: float, what: str, run: Score) -> str:
    troubles = "; ".join(map(str, run.troubles)) or "no trouble"
    return f"seed {case.seed} ({_name(case)}) at {t:.2f} s, {what}; {troubles}"
