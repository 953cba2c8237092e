"""Reading a YAML file that a person typed."""

from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from sitpaa_ros.errors import InputError

MAX_BYTES = 1_000_000
_MOST_VALUES = 500_000  # with every alias written out; no file without aliases has more


class _StrictLoader(yaml.SafeLoader):
    """PyYAML keeps the last of two equal keys without a word; here that could be a speed limit."""

    def construct_document(self, node: yaml.Node) -> Any:
        unvisited = [node]
        for _ in range(_MOST_VALUES):
            if not unvisited:
                return super().construct_document(node)
            visited = unvisited.pop()
            if isinstance(visited, yaml.SequenceNode):
                unvisited += visited.value
            elif isinstance(visited, yaml.MappingNode):
                unvisited += [part for pair in visited.value for part in pair]
            if len(unvisited) > _MOST_VALUES:
                break
        raise yaml.MarkedYAMLError(problem=f"its aliases expand to over {_MOST_VALUES:,} values")

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen: Counter[str] = Counter()
        for key, _ in node.value:
            seen[str(key.value)] += 1
            if seen[str(key.value)] > 1:
                raise yaml.MarkedYAMLError(
                    problem=f"{key.value} is given twice", problem_mark=key.start_mark
                )
        return super().construct_mapping(node, deep)


def read_mapping(path: Path) -> dict[Any, Any]:
    """Return the file's top-level mapping, which is empty for an empty file."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: larger than {MAX_BYTES:,} bytes, the limit for a YAML file")
    try:
        content = yaml.load(data, _StrictLoader)
    except yaml.MarkedYAMLError as error:
        place = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{place}: {error.problem}") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: not YAML in UTF-8: {str(error).splitlines()[0]}") from error
    return as_mapping({} if content is None else content, str(path))


def as_mapping(content: object, place: str) -> dict[Any, Any]:
    if not isinstance(content, dict):
        raise InputError(f"{place}: expected lines of the form 'name: value'")
    return content
