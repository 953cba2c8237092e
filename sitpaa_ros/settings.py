"""How a setting is declared, once, for ROS parameters, YAML files and the reference page."""

from __future__ import annotations

import dataclasses
import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from sitpaa_ros.errors import InputError

Value = TypeVar("Value", bool, int, float, str, "tuple[float, ...]", "tuple[str, ...]")
AnySettings = TypeVar("AnySettings", bound="Settings")


@dataclass(frozen=True)
class Declaration:
    """The meaning of a setting. Its type is the type of its default."""

    default: bool | int | float | str | tuple[float, ...] | tuple[str, ...]
    description: str
    unit: str
    limits: tuple[float, float] | None
    choices: tuple[str, ...]

    @property
    def allowed(self) -> str:
        limits = "{:g} to {:g}".format(*self.limits) if self.limits else ""
        return ", ".join(self.choices) or f"{limits} {self.unit}".strip()

    def checked(self, name: str, value: object) -> object:
        """Return the value in the declared type, or refuse it."""
        if isinstance(self.default, bool):
            if not isinstance(value, bool):
                raise InputError(f"{name} must be true or false, not {value!r}")
            return value
        if isinstance(self.default, str):
            return self._text(name, value)
        if isinstance(self.default, tuple):
            of_texts = any(isinstance(item, str) for item in self.default)
            if isinstance(value, str) or not isinstance(value, Iterable):
                kind = "names" if of_texts else "numbers"
                raise InputError(f"{name} must be a list of {kind}, not {value!r}")
            return tuple((self._text if of_texts else self._number)(name, item) for item in value)
        number = self._number(name, value)
        if isinstance(self.default, int) and not number.is_integer():
            raise InputError(f"{name} must be a whole number, not {value!r}")
        return type(self.default)(number)

    def _text(self, name: str, value: object) -> str:
        if not isinstance(value, str):
            # YAML has already turned an id such as 0123 into 83, so str() would not restore it.
            raise InputError(f"{name} must be text, but reads as {value!r}: put it in quotes")
        if not self.choices:
            return value.strip()
        choice = value.strip().lower()
        if choice not in self.choices:
            raise InputError(f"{name} must be one of {', '.join(self.choices)}, not {value!r}")
        return choice

    def _number(self, name: str, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise InputError(f"{name} must be a number such as 1.5, not {value!r}")
        low, high = self.limits or (-1e12, 1e12)
        if not low <= value <= high:
            span = f"from {self.allowed}" if self.limits else "finite"
            raise InputError(f"{name} must be {span}, not {value}")
        return float(value)


def setting(
    default: Value,
    description: str,
    *,
    unit: str = "",
    limits: tuple[float, float] | None = None,
    choices: tuple[str, ...] = (),
) -> Value:
    """Declare a field of a `Settings` dataclass."""
    declaration = Declaration(default, description, unit, limits, choices)
    return dataclasses.field(default=default, metadata={"declaration": declaration})


@dataclass(frozen=True)
class Settings:
    """The settings of one node. An instance is always valid."""

    def __post_init__(self) -> None:
        for name, declaration in self.declarations().items():
            object.__setattr__(self, name, declaration.checked(name, getattr(self, name)))
        self.check()

    def check(self) -> None:
        """Raise `InputError` if settings that are valid alone contradict each other."""

    @classmethod
    def declarations(cls) -> dict[str, Declaration]:
        return {field.name: field.metadata["declaration"] for field in dataclasses.fields(cls)}

    def updated(self: AnySettings, values: Mapping[str, Any]) -> AnySettings:
        """Return a copy with some values replaced."""
        refuse_unknown("setting", values, self.declarations())
        return dataclasses.replace(self, **values)


def refuse_unknown(noun: str, names: Iterable[object], known: Iterable[str]) -> None:
    """Raise for the first name that is not known, and suggest the nearest one that is."""
    known = list(known)
    for name in names:
        if name not in known:
            nearest = difflib.get_close_matches(str(name).lower(), known, n=1, cutoff=0.5)
            hint = f"did you mean {nearest[0]}?" if nearest else f"use one of {', '.join(known)}"
            raise InputError(f"unknown {noun} {name!r}: {hint}")
