"""`sitpaa bench paper`."""

import argparse
from collections.abc import Sequence

import numpy as np

from sitpaa_ros.bench.legs import paper
from sitpaa_ros.bench.legs.tuning import OPEN_THRESHOLDS, fit
from sitpaa_ros.bench.scores import percent, table
from sitpaa_ros.cli.options import add_seeded_work, count
from sitpaa_ros.legs.person import LegState
from sitpaa_ros.parallel import run_all

# Step, scenario, and the paper's basic and majority-vote accuracy in percent.
_TABLE_2 = [
    *((1, state, 100, 100) for state in LegState if state),
    (2, LegState.WALKING, 84, 97),
    (2, LegState.LINGERING, 78, 92),
    (2, LegState.SIT_STAND, 96, 100),
    (3, LegState.LINGERING, 87, 95),
    (3, LegState.SIT_STAND, 91, 93),
]
_COMPOSITE = {LegState.STOPPED: "95%", LegState.WALKING: "83%", LegState.SIT_STAND: "90%"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--people", type=count, default=30, help="default: %(default)s")
    parser.add_argument("--fit", action="store_true", help="fit what the paper leaves open")
    add_seeded_work(parser)


def run(arguments: argparse.Namespace) -> None:
    stream = paper.FITTING if arguments.fit else paper.TESTING
    seeds = [(arguments.seed, person, stream) for person in range(arguments.people)]
    if arguments.fit:
        people = run_all(paper.single_states, seeds, "simulating", arguments.workers)
        print(fit([seen for person in people for seen in person.values()], OPEN_THRESHOLDS, [5]))
        return
    trials = run_all(paper.trial, seeds, "simulating", arguments.workers)
    print(f"Pure simulation of {len(trials)} people, at 5 Hz, with typical UWB errors.\n")
    print(_table_2(trials), _composite(trials), sep="\n")


def _table_2(trials: Sequence[paper.Trial]) -> str:
    def answered(method: str, state: LegState) -> np.ndarray:
        return np.concatenate([trial.single[method][state] for trial in trials])

    rows: list[list[object]] = []
    for step, state, basic, vote in _TABLE_2:
        ours = [paper.step_accuracy(answered(name, state), state, step) for name in paper.METHODS]
        rows.append([step, state.name.lower(), f"{basic}%", f"{vote}%", *map(percent, ours)])
    overall = [
        np.mean([answered(name, state) == state for state in LegState if state])
        for name in paper.METHODS
    ]
    rows.append(["all", "right state", "", "about 95%", *map(percent, overall)])
    header = ["Step", "Scenario", "Paper, basic", "Paper, vote", *paper.METHODS]
    return table("Table 2: accuracy of each step", header, rows)


def _composite(trials: Sequence[paper.Trial]) -> str:
    runs = [paper.aligned(trials, name) for name in paper.METHODS]
    rows = [
        [
            state.name.lower(),
            theirs,
            *(percent(np.mean(a[t == state] == state)) for t, a, _ in runs),
        ]
        for state, theirs in _COMPOSITE.items()
    ]
    rows.append(["all samples", "92%", *(percent(np.mean(t == a)) for t, a, _ in runs)])
    rows.append(["shifted by", "its delay", *(f"{delay:.1f} s" for _, _, delay in runs)])
    return table("The composite scenario", ["State", "Paper", *paper.METHODS], rows)
