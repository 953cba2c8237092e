"""Mutation testing for guards: `python test/mutation.py MODULE TEST_FILE...` prints the survivors.

A mutant lacks one guard: a condition, one operand of `and` or `or`, a `yield`, or a call that is
made for its effect. Each runs the tests in a forked process, until the first failure. It begins
with the test that `killers.yaml` names for it, which only saves time; REMEMBER=1 renews that file.
"""

import ast
import copy
import importlib
import os
import signal
import sys
import time
from pathlib import Path

import pytest
import yaml

KILLERS = Path(__file__).with_name("killers.yaml")


def removals(node):
    """Yield a description and a replacement for each guard that this node is or holds."""
    if isinstance(node, ast.If | ast.IfExp) and "TYPE_CHECKING" not in ast.unparse(node.test):
        without = copy.copy(node)
        without.test = ast.BoolOp(ast.And(), [node.test, ast.Constant(False)])  # keeps any :=
        yield f"if {ast.unparse(node.test)}", without
    elif isinstance(node, ast.BoolOp):
        neutral = ast.Constant(isinstance(node.op, ast.And))
        for value in node.values:
            rest = [neutral if one is value else one for one in node.values]
            yield (
                f"{type(node.op).__name__.lower()} {ast.unparse(value)}",
                ast.BoolOp(node.op, rest),
            )
    elif isinstance(node, ast.Expr) and isinstance(
        node.value, ast.Yield | ast.YieldFrom | ast.Call
    ):
        yield ast.unparse(node), ast.If(ast.Constant(False), [node], [])


def mutants(tree):
    """Yield each mutant's description, while the tree is that mutant."""
    for parent in list(ast.walk(tree)):
        for field, content in ast.iter_fields(parent):
            children = content if isinstance(content, list) else [content]
            for index, child in enumerate(children):
                for description, replacement in removals(child):
                    changed = [*children[:index], replacement, *children[index + 1 :]]
                    setattr(parent, field, changed if isinstance(content, list) else replacement)
                    yield description
                    setattr(parent, field, content)


class _Runner:
    """A pytest plugin that runs the collected tests once for each mutant."""

    def __init__(self, module, known):
        self._module, self._known = module, known
        self.survivors, self.killers, self.count = [], {}, 0

    def pytest_runtestloop(self, session):
        path, items = Path(self._module.__file__), [one for one in session.items if _is_plain(one)]
        hints = {name for names in self._known.values() for name in names}
        passed = self._times = _timed([one for one in items if one.name in hints])
        recent = []  # neighbouring guards often share a test
        for description in mutants(tree := ast.parse(path.read_text())):
            code = compile(ast.fix_missing_locations(tree), path, "exec")
            killer = self._try(code, [one for one in passed if self._is_hint(one, description)])
            if killer is None:
                passed |= _timed([one for one in items if one not in passed])
                killer = self._try(code, recent[::-1] + sorted(passed, key=passed.get))
            self.count += 1
            if killer is None:
                self.survivors.append(description)
            else:
                self.killers.setdefault(description, set()).add(killer.name)
                recent = [*recent[-5:], killer]
        return True

    def _is_hint(self, item, description):
        return item.name in self._known.get(description, ())

    def _try(self, code, items):
        reader, writer = os.pipe()
        if os.fork() == 0:
            try:
                signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail("it hangs"))
                signal.setitimer(signal.ITIMER_VIRTUAL, 1 + 5 * sum(map(self._times.get, items)))
                _transplant(code, vars(self._module))
                os.write(writer, str(_first_failure(items)).encode())
            finally:
                os._exit(0)
        os.close(writer)
        with os.fdopen(reader) as answer:
            killer = ast.literal_eval(answer.read())
        os.wait()
        return None if killer is None else items[killer]


def _is_plain(item):
    """A test that needs a fixture cannot be called directly."""
    return set(item.fixturenames) <= set(_parameters(item))


def _parameters(item):
    return item.callspec.params if hasattr(item, "callspec") else {}


def _timed(items):
    """Run tests without any mutation. Return the CPU time of each."""
    times = {}
    for item in items:
        start = time.process_time()
        assert _first_failure([item]) is None, f"{item.name} fails without any mutation"
        times[item] = time.process_time() - start
    return times


def _remember(module, killers):
    known = yaml.safe_load(KILLERS.read_text())
    known[module] = {guard: sorted(names) for guard, names in killers.items()}
    KILLERS.write_text(yaml.safe_dump(known, width=1000, default_flow_style=None))


def _first_failure(items):
    for index, item in enumerate(items):
        try:
            item.function(**_parameters(item))
        except (Exception, pytest.fail.Exception):
            return index
    return None


def _transplant(code, namespace):
    """Give the module's functions and methods the mutant's code, wherever they were imported."""
    exec(code, mutant := dict(namespace))
    for name, new in mutant.items():
        if new is namespace[name]:
            continue
        members = vars(new).items() if isinstance(new, type) else [(None, new)]
        for member, value in members:
            old = vars(namespace[name])[member] if member else namespace[name]
            old, value = (
                getattr(one, "fget", getattr(one, "__func__", one)) for one in (old, value)
            )
            if getattr(getattr(value, "__code__", None), "co_filename", "") == code.co_filename:
                old.__code__ = value.__code__


if __name__ == "__main__":
    name = sys.argv[1]
    known = yaml.safe_load(KILLERS.read_text()).get(name, {})
    runner = _Runner(importlib.import_module(name), known)
    quiet = ["-p", "no:terminal", "-o", "addopts=--import-mode=importlib"]
    status = pytest.main([*quiet, *sys.argv[2:]], [runner])
    print(f"{runner.count} mutants", *runner.survivors, sep="\n")
    if os.environ.get("REMEMBER"):
        _remember(name, runner.killers)
    sys.exit(status)
