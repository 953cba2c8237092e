"""`sitpaa settings`."""

import argparse
import json

from tabulate import tabulate

from sitpaa_ros.cli.options import add_config
from sitpaa_ros.config import Config, load_config


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config(parser)


def run(arguments: argparse.Namespace) -> None:
    print(reference(load_config(arguments.config)), end="")


def reference(config: Config) -> str:
    """Return docs/settings.md, for the default configuration."""
    parts = [
        "# Settings\n\nEach is a ROS parameter of its node, and a line of the YAML file. "
        "`sitpaa settings` prints this page;\nwith `--config`, it checks a file and shows "
        "its values."
    ]
    for node, settings in config.nodes().items():
        rows = [
            [f"`{name}`", json.dumps(getattr(settings, name)), item.allowed, item.description]
            for name, item in settings.declarations().items()
        ]
        header = ["Name", "Value", "Allowed", "Meaning"]
        parts.append(f"## {node}\n\n{tabulate(rows, header, 'github', disable_numparse=True)}")
    return "\n\n".join(parts) + "\n"
