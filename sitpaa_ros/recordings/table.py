"""Reading a CSV file as people and spreadsheets save it."""

from __future__ import annotations

import csv
import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TextIO

from sitpaa_ros.errors import InputError
from sitpaa_ros.settings import refuse_unknown

_SEPARATORS = ",;\t| "
_LINES_BEFORE_HEADER = 50
_LONGEST_LINE = 100_000  # characters
_EMPTY = frozenset(("", "na", "n/a", "#n/a", "null", "none"))
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?$)")  # but not a spreadsheet's error, such as #VALUE!
_SI_UNIT = re.compile(r"\s*[(\[](s|m|rad)[)\]]$")


def column_names(line: str, separator: str) -> list[str]:
    """Return a header's names in plain form: `Left A (m)` is `left_a`."""
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [re.sub(r"[\s-]+", "_", _SI_UNIT.sub("", cell.strip().lower())) for cell in cells]


class Table:
    """The rows under the first line that has all the required columns."""

    def __init__(self, path: Path, file: TextIO, required: Sequence[str]) -> None:
        self._path = path
        self.line = 0
        self._decimal_mark = ""
        lines = self._lines(file)
        self.columns, separator = self._header(lines, required)
        self._rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)

    def __iter__(self) -> Iterator[dict[str, str]]:
        width = max(place for place, name in enumerate(self.columns, start=1) if name)
        try:
            for cells in self._rows:
                if not "".join(cells).strip() or _COMMENT.match(cells[0]):
                    continue
                if len(cells) < width or "".join(cells[len(self.columns) :]).strip():
                    raise self.error(f"{len(cells)} cells under a header of {width}")
                yield dict(zip(self.columns, cells, strict=False))
        except csv.Error as error:
            raise self.error(str(error)) from error

    def number(self, row: dict[str, str], column: str) -> float:
        """Return a cell's number, or NaN for an empty cell."""
        cell = row[column]
        mark = "," if "," in cell else "." if "." in cell else self._decimal_mark
        try:
            value = float(cell.replace(",", ".").replace("_", "?").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            if cell.strip().lower() in _EMPTY:
                return math.nan
            raise self.error(f"{column} is {cell[:30]!r}, which is not a number") from None
        if mark != self._decimal_mark:
            if self._decimal_mark:
                raise self.error(f"{column} is {cell!r}, but other cells have another decimal mark")
            self._decimal_mark = mark
        return value

    def choice(self, row: dict[str, str], column: str, known: Collection[str]) -> str:
        """Return a cell's word in plain form: `Sit/Stand` is `sit_stand`."""
        word = re.sub(r"[ /-]", "_", row[column].strip().lower())
        try:
            refuse_unknown(column, [word[:30]], known)
        except InputError as error:
            raise self.error(str(error)) from error
        return word

    def error(self, cause: str) -> InputError:
        return InputError(f"{self._path}, line {self.line}: {cause}")

    def _lines(self, file: TextIO) -> Iterator[str]:
        while line := file.readline(_LONGEST_LINE):
            self.line += 1
            if len(line) == _LONGEST_LINE or "\0" in line:
                raise self.error("not a line of CSV in UTF-8; save the file as CSV UTF-8")
            yield line

    def _header(self, lines: Iterable[str], required: Sequence[str]) -> tuple[list[str], str]:
        fewest_missing = list(required)
        for line in islice(lines, _LINES_BEFORE_HEADER):
            for separator in _SEPARATORS:
                names = column_names(line.lstrip("#"), separator)
                missing = [name for name in required if name not in names]
                if not missing:
                    if twice := [name for name in names if name and names.count(name) > 1]:
                        raise self.error(f"two columns are named {twice[0]}")
                    return names, separator
                fewest_missing = min(fewest_missing, missing, key=len)
        raise InputError(f"{self._path}: the header has no column {', '.join(fewest_missing)}")


@contextmanager
def open_table(path: Path, required: Sequence[str]) -> Iterator[Table]:
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        yield Table(path, file, required)
