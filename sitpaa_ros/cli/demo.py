"""`sitpaa demo`."""

import argparse
import os
import tempfile
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from sitpaa_ros.cli.options import add_config, add_scenario
from sitpaa_ros.config import load_config, save_config
from sitpaa_ros.errors import InputError
from sitpaa_ros.nodes.network import use_local_ros
from sitpaa_ros.sim.acoustic.sound_server import AS_DEVICES, SoundServer
from sitpaa_ros.sim.scenario import load_scenario
from sitpaa_ros.sim.wiring import nodes_for, wired


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_scenario(parser)
    add_config(parser)
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("out/demo"),
        help="its run.png is replaced; default: %(default)s",
    )
    parser.add_argument("--record", action="store_true", help="record a bag there too")


def run(arguments: argparse.Namespace) -> None:
    use_local_ros()
    from sitpaa_ros.nodes.demo import run_demo
    from sitpaa_ros.sim.picture import draw_run

    scenario, out = load_scenario(arguments.scenario), arguments.out
    out.mkdir(parents=True, exist_ok=True)
    print(f"Starting the nodes. The story takes {scenario.person.duration:.0f} s.", flush=True)
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="sitpaa-")))
        config = wired(load_config(arguments.config), arguments.scenario, scenario, folder)
        config = replace(config, recorder=config.recorder.updated({"record": str(out / "bag")}))
        if server := _private_sound_server(cleanup) if scenario.desk else None:
            config = replace(config, acoustic_posture=config.acoustic_posture.updated(AS_DEVICES))
        save_config(config, folder / "demo.yaml")
        names = ["recorder"] * arguments.record + nodes_for(scenario)
        spectator = run_demo(names, folder / "demo.yaml", server)
    draw_run(spectator.world, spectator.timelines, out / "run.png")
    print(f"The picture of the run is {out / 'run.png'}.")


def _private_sound_server(cleanup: ExitStack) -> SoundServer | None:
    """With one, the real sound driver runs too. Nothing reaches this computer's speaker."""
    try:
        server = cleanup.enter_context(closing(SoundServer()))
    except InputError as error:
        print(f"The desk's sound goes over a topic. For the sound driver too: {error}")
        return None
    os.environ.update(server.environment)
    return server
