"""The paper's studies, on simulated people whose body model and parameters training never saw."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sitpaa_ros.acoustic import labels
from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.bench.acoustic import trials
from sitpaa_ros.bench.acoustic.trials import DEFAULT, PAPER, UNCALIBRATED, Outcome, Person
from sitpaa_ros.bench.scores import table
from sitpaa_ros.parallel import run_all
from sitpaa_ros.sim.acoustic.performance import OTHER_MOVEMENTS
from sitpaa_ros.sim.acoustic.room import ROOMS
from sitpaa_ros.sim.acoustic.surface import FABRICS

# The field of `Person` that a study varies, its heading, and its values.
CONDITIONS: dict[str, tuple[str, Sequence[Any]]] = {
    "distance": ("Distance (m)", (0.4, 0.6, 0.8, 1.0, 1.2, 1.6)),
    "angle": ("Angle (degrees)", (0, 15, 30, 45, 60, 90)),
    "clothing": ("Clothing", tuple(FABRICS)),
    "room": ("Room", tuple(ROOMS)),
    "noise": ("Direct path over noise (dB)", (60, 50, 40, 35, 30, 20)),
    "desk": ("At a desk, not before a robot", (True, False)),
}
_IN_DOMAIN_SHOTS = 15
_SCORES = ["Postures", "Postures, paper", "Actions", "Actions, paper"]


@dataclass(frozen=True)
class Studies:
    settings: AcousticSettings
    people: int  # in the study of new users; the others take a share of that
    seed: int
    workers: int | None

    def new_user(self) -> str:
        methods = DEFAULT, UNCALIBRATED, PAPER
        results = self._run(0, 1.0, methods=methods, rounds=2)
        parts: dict[str, Callable[[Outcome], bool]] = {
            "All postures": lambda one: one.truth in labels.POSTURES,
            "The first of a sitting": lambda one: one.truth in labels.POSTURES and one.place == 0,
            "The sixth to tenth": lambda one: one.place >= len(labels.POSTURES),
            "All actions": lambda one: one.truth in labels.ACTIONS,
        }
        for name in (*labels.POSTURES, *labels.ACTIONS):
            parts[name] = lambda one, name=name: one.truth == name  # type: ignore[misc]
        rows = []
        for name, belongs in parts.items():
            cells = [[one for one in results if one.method == m and belongs(one)] for m in methods]
            rows.append([name, str(len(cells[0])), *map(_accuracy, cells)])
        return table("New person, room and device (% right)", ["", "Trials", *methods], rows)

    def in_domain(self) -> str:
        results = self._run(1, 0.12, shots=(_IN_DOMAIN_SHOTS,), rounds=4)
        title = f"Same person, room and device, after {_IN_DOMAIN_SHOTS} examples of each (% right)"
        return table(title, ["Trials", *_SCORES], [_scores(results)])

    def few_shot(self) -> str:
        shots = tuple(range(6))
        results = self._run(2, 0.25, shots=shots, rounds=2)
        rows = [[str(n), *_scores([one for one in results if one.shots == n])] for n in shots]
        return table("Enrolment (% right)", ["Examples of each", "Trials", *_SCORES], rows)

    def condition(self, name: str) -> str:
        """Rows have the same people, unless naming clothing or a room shifts the random draws."""
        heading, values = CONDITIONS[name]
        rows = [[str(value), *_scores(self._run(3, 0.12, **{name: value}))] for value in values]
        return table(f"By {name} (% right)", [heading, "Trials", *_SCORES], rows)

    def refusals(self) -> str:
        results = self._run(4, 1.0, trials.refusals)
        groups: dict[str, Collection[str]] = {reason: [reason] for reason in labels.PRESENCES[1:]}
        groups["a movement that is no action"] = OTHER_MOVEMENTS
        rows = []
        for name, truths in groups.items():
            answers = [one.answer for one in results if one.truth in truths]
            refused = sum(answer in (labels.UNKNOWN, labels.NO_ACTION) for answer in answers)
            rows.append([name, str(len(answers)), f"{100 * refused / len(answers):.1f}"])
        return table("Where nothing should be named", ["", "Trials", "% not named"], rows)

    def _run(
        self,
        study: int,
        share: float,
        work: Callable[[Person], list[Outcome]] = trials.outcomes,
        **fields: Any,
    ) -> list[Outcome]:
        anybody = Person((), self.settings, **fields)
        count = max(1, round(share * self.people))
        people = [replace(anybody, seed=(self.seed, number, study, 1)) for number in range(count)]
        return [one for made in run_all(work, people, "trials", self.workers) for one in made]


def _scores(results: Sequence[Outcome]) -> list[str]:
    cells = [
        [one for one in results if one.truth in names and one.method == method]
        for names in (labels.POSTURES, labels.ACTIONS)
        for method in (DEFAULT, PAPER)
    ]
    return [f"{len(cells[0])} + {len(cells[2])}", *map(_accuracy, cells)]


def _accuracy(results: Iterable[Outcome]) -> str:
    right = [one.answer == one.truth for one in results]
    return f"{100 * sum(right) / len(right):.1f}"
