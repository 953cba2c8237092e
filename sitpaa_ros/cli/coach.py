"""`sitpaa coach`."""

import argparse
import math
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import timedelta

from sitpaa_ros.acoustic import labels
from sitpaa_ros.acoustic.coach import Coach
from sitpaa_ros.acoustic.judge import Decision
from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.cli import live_acoustic as live
from sitpaa_ros.devices.sound import card
from sitpaa_ros.models.acoustic import load_chain
from sitpaa_ros.status_line import StatusLine


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--enrollment", metavar="NPZ", help="the file from sitpaa enroll")
    parser.add_argument(
        "--remind", type=minutes, default=5.0, help="minutes of slouching; default: %(default)g"
    )
    parser.add_argument("--minutes", type=minutes, default=math.inf, help="default: until Ctrl-C")
    live.add_device_options(parser)


def minutes(text: str) -> float:
    if not float(text) > 0:
        raise ValueError(text)
    return float(text)


def run(arguments: argparse.Namespace) -> None:
    settings, coach = live.settings_of(arguments), Coach(60 * arguments.remind)
    if not settings.enrollment:
        live.say("The shipped model has only met simulated people: sitpaa enroll adapts it to you.")
    display = StatusLine()
    with suppress(KeyboardInterrupt):
        for decision in _decisions(settings, 60 * arguments.minutes):
            if coach.step(decision):
                display.announce(f"\aYou have slouched for {arguments.remind:g} min: sit up.")
            if decision.action in labels.ACTIONS:
                display.announce(f"({decision.action})")
            state = decision.reason or decision.seated_posture
            display.show(state, f"{state} | {_totals(coach)}".removesuffix(" | "))
    display.announce(f"Time spent: {_totals(coach) or 'none'}")


def _decisions(settings: AcousticSettings, seconds: float) -> Iterator[Decision]:
    chain, start, t = load_chain(settings), math.inf, 0.0
    with closing(card.listen(settings, lambda: chain.watch.fault)) as blocks:
        for block in blocks:
            if isinstance(block, str):
                yield Decision(t, reason=block)
                continue
            start, t = min(start, block.t), block.t
            if t - start >= seconds:
                return
            yield from (one for one in chain.step(t, block.samples) if isinstance(one, Decision))


def _totals(coach: Coach) -> str:
    longest_first = sorted(coach.seconds.items(), key=lambda item: -item[1])
    return ", ".join(f"{name} {timedelta(seconds=round(spent))}" for name, spent in longest_first)
