"""`sitpaa doctor`."""

import argparse
import math
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from sitpaa_ros.cli.options import add_config, add_force
from sitpaa_ros.config import Config, load_config, save_config
from sitpaa_ros.devices import survey
from sitpaa_ros.devices.sound.stream import device_names
from sitpaa_ros.devices.survey import Finding
from sitpaa_ros.devices.uwb.modules import PROTOCOLS
from sitpaa_ros.errors import InputError
from sitpaa_ros.recordings.files import refuse_existing

_CHIRP_TIME = 3.0  # s


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ports", nargs="*", metavar="PORT", help="default: those of DWM1001 and TI boards"
    )
    add_config(parser)
    parser.add_argument("--out", type=Path, metavar="YAML", help="write a configuration")
    parser.add_argument("--fix", action="store_true", help="store the right rate in PANS tags")
    parser.add_argument(
        "--chirp", action="store_true", help="play the chirp, and measure its level"
    )
    add_force(parser)


def run(arguments: argparse.Namespace) -> None:
    config = load_config(arguments.config)
    if arguments.out:
        refuse_existing(arguments.out, force=arguments.force)
    findings = _examine(arguments.ports, config, arguments.fix)
    problems = [one.fault for one in findings if one.fault]
    config = _with_radar(_with_uwb(config, findings, problems), findings, problems)
    print(*_sound_devices(), sep="\n")
    if arguments.chirp:
        problems += _try_the_chirp(config)
    if problems:
        print("\nTo fix:", *dict.fromkeys(problems), sep="\n  ", flush=True)
    if arguments.out and (config.uwb_ranging.left_id or config.radar_bridge.data_port):
        save_config(config, arguments.out)
        chain = "uwb" if config.uwb_ranging.left_id else "radar"
        print(f"Wrote {arguments.out}. Next: sitpaa calibrate {chain} --help")
    if problems:
        raise InputError("not ready; see the list above")


def _examine(named: list[str], config: Config, fix: bool) -> list[Finding]:
    uwb, radar = config.uwb_ranging, config.radar_bridge
    ours, others = survey.usb_ports()
    ports = named or [
        *filter(None, (uwb.port_a, uwb.port_b, radar.command_port, radar.data_port)),
        *ours,
    ]
    ports = list(dict.fromkeys(map(survey.stable_name, ports)))
    print(f"Examining {len(ports)} serial ports, for up to 12 s.", flush=True)
    with ThreadPoolExecutor(max(len(ports), 1)) as pool:
        findings = list(pool.map(partial(survey.examine, settings=uwb, may_store=fix), ports))
    for one in findings:
        ranges = "".join(
            f", {name} at {metres:.2f} m" for name, metres in sorted(one.ranges.items())
        )
        print(f"  {one.path}: {one.kind}" + (f", {one.rate:.1f} Hz{ranges}" if one.rate else ""))
    for port in {*map(survey.stable_name, others)} - {*ports}:
        print(f"  {port}: not opened; name it on the command line if it is one of ours")
    return findings


def _with_uwb(config: Config, findings: list[Finding], problems: list[str]) -> Config:
    modules, settings = [one for one in findings if one.kind in PROTOCOLS], config.uwb_ranging
    if not modules and any(one.kind.startswith("radar") for one in findings):
        return config  # a room monitor
    if len(modules) != 2 or modules[0].kind != modules[1].kind:
        problems.append(f"following needs two UWB modules of one kind; found {len(modules)}")
        return config
    a, b = modules[::-1] if modules[0].path == survey.stable_name(settings.port_b) else modules
    found: dict[str, object] = {"module": a.kind, "port_a": a.path, "port_b": b.path}
    shared = sorted(a.ranges.keys() & b.ranges.keys())
    if not settings.left_id and len(shared) == 2:
        found |= {"left_id": shared[0], "right_id": shared[1]}
    elif not settings.left_id and not (a.fault or b.fault):
        problems.append(
            f"both ports hear {len(shared)} modules; switch on the two for the legs only"
        )
    if a.kind != "pans" and 5 <= round(a.rate) <= 50:
        found["rate"] = round(a.rate)
    return replace(config, uwb_ranging=settings.updated(found))


def _with_radar(config: Config, findings: list[Finding], problems: list[str]) -> Config:
    commands, streaming, silent = (
        [one.path for one in findings if one.kind == kind]
        for kind in (survey.RADAR_COMMANDS, survey.RADAR_DATA, survey.SILENT)
    )
    data = streaming or (silent if commands else [])  # a board is silent until it is configured
    if len(data) > 1 or len(commands) > len(data):
        problems.append("cannot tell the radar's data port; name just its two ports")
    if len(data) != 1 or len(commands) > 1:
        return config
    found = {"data_port": data[0], "command_port": "".join(commands)}
    if not config.radar_bridge.height:
        print("  The radar's height and tilt are not set yet: sitpaa calibrate radar finds them.")
    return replace(config, radar_bridge=config.radar_bridge.updated(found))


def _sound_devices() -> Iterator[str]:
    try:
        for what, kind in ("Microphones", "input"), ("Speakers", "output"):
            yield f"{what}: {', '.join(device_names(kind)) or 'none'}"
    except OSError:
        yield "Sound: no PortAudio; for the acoustic node, sudo apt install libportaudio2"


def _try_the_chirp(config: Config) -> list[str]:
    from sitpaa_ros.devices.sound.card import listen
    from sitpaa_ros.models.acoustic import load_chain

    chain, deadline = load_chain(config.acoustic_posture), math.inf
    try:
        with closing(listen(config.acoustic_posture)) as blocks:
            for block in blocks:
                if isinstance(block, str):
                    return [block]
                chain.step(block.t, block.samples)
                deadline = min(deadline, time.monotonic() + _CHIRP_TIME)
                if time.monotonic() > deadline:
                    break
    except InputError as error:
        return [str(error)]
    level, noise = chain.watch.level_db, chain.watch.noise_db
    print(f"Chirp: {level:.0f} dB of full scale, {-noise:.0f} dB above the noise")
    return [chain.watch.fault] if chain.watch.fault else []
