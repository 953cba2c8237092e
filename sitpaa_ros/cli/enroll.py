"""`sitpaa enroll`."""

import argparse
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from sitpaa_ros.acoustic import labels
from sitpaa_ros.acoustic.method import Method, Sample, empty_scene_of, episodes_of
from sitpaa_ros.acoustic.splitter import longest_movement
from sitpaa_ros.cli import live_acoustic as live
from sitpaa_ros.cli.options import add_force
from sitpaa_ros.errors import InputError
from sitpaa_ros.models.acoustic import trained_method
from sitpaa_ros.recordings.acoustic_samples import read_samples, write_samples
from sitpaa_ros.recordings.files import refuse_existing

_POSTURE_PROMPTS = {
    "upright": "Sit upright",
    "leaning_forward": "Slouch forward",
    "leaning_back": "Lean against the back of the chair",
    "lying_on_desk": "Lay your head on your arms, on the desk",
    "holding_head": "Rest your head on your hands",
}
_ACTION_PROMPTS = {
    "lean_forward": ("Sit upright", "lean forward"),
    "lean_back": ("Stay leaning forward", "lean back, until you are upright"),
    "hang_head": ("Sit upright and look ahead", "hang your head"),
    "raise_head": ("Keep your head down", "raise your head"),
}
_SETTLING, _HOLDING, _ACTING = 4, 6, 5  # s
_TRIES = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("enrollment.npz"), help="default: %(default)s"
    )
    parser.add_argument(
        "--examples",
        type=int,
        choices=range(1, 21),
        default=2,
        metavar="N",
        help="of each posture and action, besides one that is kept back; default: %(default)s",
    )
    parser.add_argument(
        "--add", action="append", default=[], metavar="NAME", help="a posture of your own"
    )
    parser.add_argument(
        "--extend", type=Path, metavar="NPZ", help="keep this enrolment, and record only --add"
    )
    live.add_leaving_time(parser)
    live.add_device_options(parser)
    add_force(parser)


def run(arguments: argparse.Namespace) -> None:
    refuse_existing(arguments.out, force=arguments.force)
    settings, own = live.settings_of(arguments), _checked(arguments.add)
    if arguments.extend and not own:
        raise InputError("--extend needs a posture to --add")
    earlier = read_samples(arguments.extend) if arguments.extend else []
    trained_method(settings, None)  # a bad model is refused before the person's time is spent
    postures = own if earlier else list(dict.fromkeys([*labels.POSTURES, *own]))

    with live.recorder(settings) as recorder:
        samples = earlier or [recorder.empty_scene(arguments.wait)]
        live.say("Sit down at the desk, as you do when you work.")
        recorder.wait(arguments.wait)
        for number in range(arguments.examples + 1):
            live.say(f"\nRound {number + 1} of {arguments.examples + 1}")
            shown = len(samples)
            samples += _record_postures(recorder, postures, number)
            for name in () if arguments.extend else labels.ACTIONS:
                samples += _record_action(recorder, name)

    write_samples(arguments.out, samples)
    method, kept_back = trained_method(settings, empty_scene_of(samples)), samples[shown:]
    before, after = (_right(one, kept_back) for one in (method, method.adapted(samples[:shown])))
    live.say(
        f"\nOf {len(kept_back)} examples kept back, {before} were right before and {after} now."
    )
    live.say_saved(arguments.out, "enrollment")


def _checked(names: Sequence[str]) -> list[str]:
    for name in names:
        if not re.fullmatch(r"\w[\w-]{0,39}", name):
            raise InputError(f"--add {name!r}: use up to 40 letters, digits, _ and -")
        if name in (*labels.ACTIONS, labels.UNKNOWN):
            raise InputError(f"--add {name!r}: that name is taken")
    return list(dict.fromkeys(names))


def _record_postures(recorder: live.Recorder, names: Sequence[str], seed: int) -> Iterator[Sample]:
    """The way into a posture is part of its example, so the order changes from round to round."""
    others = [name for name in names if name != "upright"]
    random.Random(seed).shuffle(others)
    for name in ("upright", *others):
        live.say(f"{_POSTURE_PROMPTS.get(name, f'Take the posture {name}')}, and stay so.")
        yield Sample(name, recorder.record(_SETTLING + _HOLDING))


def _record_action(recorder: live.Recorder, name: str) -> Iterator[Sample]:
    start, action = _ACTION_PROMPTS[name]
    for _ in range(_TRIES):
        live.say(f"{start}. Get ready to {action}.")
        recorder.wait(_SETTLING)
        live.say(f"Now {action}, and stay so.")
        if (movement := longest_movement(recorder.record(_ACTING))) is not None:
            yield Sample(name, movement)
            return
        live.say("No single, short movement was heard.")
    live.say(f"Going on without this example of {name}.")


def _right(method: Method, samples: Sequence[Sample]) -> int:
    posture, actions = method.posture, [one for one in samples if one.label in labels.ACTIONS]
    answers = [(label, method.action.best(responses)[0]) for label, responses in actions]
    if posture:
        answers += [(label, posture.best(heard)[0]) for label, heard in episodes_of(samples)]
    return sum(label == answer for label, answer in answers)
