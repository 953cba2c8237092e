"""`sitpaa replay`."""

import argparse
import json
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from sitpaa_ros.cli.options import add_config, add_force, count
from sitpaa_ros.config import load_config
from sitpaa_ros.errors import InputError
from sitpaa_ros.recordings.files import read_head, refuse_existing
from sitpaa_ros.recordings.labels import read_labels
from sitpaa_ros.replay import report, tables
from sitpaa_ros.replay.batch import replay_all
from sitpaa_ros.replay.inputs import recordings
from sitpaa_ros.replay.records import Options, Record
from sitpaa_ros.replay.score import Score
from sitpaa_ros.replay.summary import Summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        type=Path,
        metavar="INPUT",
        help="a bag, ranges CSV, UWB log (a, then b), radar capture, .npz of points, or .wav",
    )
    add_config(parser)
    parser.add_argument("--method", choices=["paper"], help="use the papers' methods")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write CSV files and report.html")
    parser.add_argument("--jsonl", action="store_true", help="print each result, not a summary")
    parser.add_argument("--chirp", metavar="F0:F1:SECONDS[:PERIOD]", help="the sweep in a .wav")
    parser.add_argument("--labels", type=Path, metavar="CSV", help="score by start_s,end_s,label")
    parser.add_argument("--workers", type=count, help="processes; default: one per core")
    add_force(parser)


def run(arguments: argparse.Namespace) -> None:
    config, out = load_config(arguments.config), arguments.out
    found = recordings(arguments.inputs)
    if arguments.labels and len(found) > 1:
        raise InputError(f"{arguments.labels}: labels describe one recording, not {len(found)}")
    labels = read_labels(arguments.labels) if arguments.labels else None
    earlier_results = _earlier_results(out, arguments.force) if out else []
    notes: list[str] = []
    config = config.with_method(arguments.method) if arguments.method else config
    results = replay_all(found, Options(config, arguments.chirp, notes.append), arguments.workers)

    with ExitStack() as files:
        written, chapters = tables.Tables(out, files), []
        for records, recording in zip(results, found, strict=True):
            chapter = report.Chapter(recording.name)
            reviewers: list[Summary | Score] = [Summary()] if out or not arguments.jsonl else []
            reviewers += [Score(labels)] if labels else []
            sinks: list[Callable[[Record], object]] = [reviewer.add for reviewer in reviewers]
            sinks += [chapter.add, partial(written.add, recording.name)] if out else []
            sinks += [_print_json] if arguments.jsonl else []
            for record in records:
                for sink in sinks:
                    sink(record)
            lines = [*(line for reviewer in reviewers for line in reviewer.lines()), *notes]
            chapters += [chapter.data(lines)] if out else []
            if not arguments.jsonl:
                print(_printable(recording.name), *map(_printable, lines), sep="\n  ")
            elif notes or labels:
                shown = [*notes, *(reviewers[-1].lines() if labels else [])]
                print(*map(_printable, shown), sep="\n", file=sys.stderr)
            notes.clear()
    if out:
        report.write_report(out / "report.html", chapters)
        for_people = sys.stderr if arguments.jsonl else sys.stdout
        for stale in earlier_results:
            if stale.stem not in [*written.writers, "report"]:
                stale.unlink()
                print(f"Removed {stale}, of an earlier replay", file=for_people)
        print(f"Wrote {out / 'report.html'}", file=for_people)


def _earlier_results(folder: Path, force: bool) -> list[Path]:
    """Return the files of an earlier replay. Any other of the same name is the user's own."""
    ours = []
    for path in [folder / "report.html", *(folder / f"{kind}.csv" for kind in tables.KINDS)]:
        if path.is_file() and read_head(path).startswith((tables.SIGNATURE, report.SIGNATURE)):
            ours.append(path)
        else:
            refuse_existing(path, force=force)
    return ours


def _print_json(record: Record) -> None:
    sys.stdout.write(json.dumps(record) + "\n")


def _printable(text: str) -> str:
    """A file's name must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
