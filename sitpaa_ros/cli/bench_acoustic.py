"""`sitpaa bench acoustic`."""

import argparse
from collections.abc import Callable
from functools import partial

from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.bench.acoustic import ranging, speed
from sitpaa_ros.bench.acoustic.studies import CONDITIONS, Studies
from sitpaa_ros.cli.options import add_seeded_work, count
from sitpaa_ros.errors import InputError
from sitpaa_ros.recordings.files import data_folder
from sitpaa_ros.settings import refuse_unknown


def add_arguments(parser: argparse.ArgumentParser) -> None:
    names = ", ".join(_studies(Studies(AcousticSettings(), 1, 0, None)))
    parser.add_argument("studies", nargs="*", metavar="STUDY", help=f"{names}; default: all")
    parser.add_argument("--people", type=count, default=50, help="default: %(default)s")
    parser.add_argument("--models", default="", metavar="DIR", help="from sitpaa train acoustic")
    add_seeded_work(parser)


def run(arguments: argparse.Namespace) -> None:
    settings = AcousticSettings(acoustic_models=arguments.models)
    studies = _studies(Studies(settings, arguments.people, arguments.seed, arguments.workers))
    refuse_unknown("study", arguments.studies, studies)
    for name in arguments.studies or studies:
        print(studies[name](), flush=True)


def _studies(simulated: Studies) -> dict[str, Callable[[], str]]:
    return {
        "real": _real,
        "range": partial(ranging.simulated, simulated.seed),
        "eemd": speed.eemd_speed,
        "speed": partial(speed.chain_speed, simulated.settings),
        "new-user": simulated.new_user,
        "in-domain": simulated.in_domain,
        "few-shot": simulated.few_shot,
        "refusals": simulated.refusals,
        **{name: partial(simulated.condition, name) for name in CONDITIONS},
    }


def _real() -> str:
    try:
        folder = data_folder("sound")
    except InputError as error:
        return f"Real recordings: skipped. {error}\n"
    return ranging.real(folder)
