"""Mutation testing for guards: `python test/mutation.py MODULE TEST_FILE...` prints the survivors.

A mutant lacks one guard: a condition, one operand of `and` or `or`, a `yield`, or a call that is
made for its effect. Each runs the tests in a forked process, until the first failure.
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

    def __init__(self, module):
        self._module, self.survivors, self.count = module, [], 0

    def pytest_runtestloop(self, session):
        path, items = Path(self._module.__file__), [one for one in session.items if _is_plain(one)]
        start = time.process_time()
        assert _first_failure(items) is None, "the tests fail without any mutation"
        self._patience = 5 * (time.process_time() - start)  # s of CPU
        for description in mutants(tree := ast.parse(path.read_text())):
            code = compile(ast.fix_missing_locations(tree), path, "exec")
            killer, self.count = self._try(code, items), self.count + 1
            if killer is None:
                self.survivors.append(description)
            else:
                items.insert(0, items.pop(killer))  # neighbouring guards often share a test
        return True

    def _try(self, code, items):
        reader, writer = os.pipe()
        if os.fork() == 0:
            try:
                signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail("it hangs"))
                signal.setitimer(signal.ITIMER_VIRTUAL, self._patience)
                _transplant(code, vars(self._module))
                os.write(writer, str(_first_failure(items)).encode())
            finally:
                os._exit(0)
        os.close(writer)
        with os.fdopen(reader) as answer:
            killer = ast.literal_eval(answer.read())
        os.wait()
        return killer


def _is_plain(item):
    """A test that needs a fixture cannot be called directly."""
    return set(item.fixturenames) <= set(_parameters(item))


def _parameters(item):
    return item.callspec.params if hasattr(item, "callspec") else {}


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
    runner = _Runner(importlib.import_module(sys.argv[1]))
    quiet = ["-p", "no:terminal", "-o", "addopts=--import-mode=importlib"]
    status = pytest.main([*quiet, *sys.argv[2:]], [runner])
    print(f"{runner.count} mutants", *runner.survivors, sep="\n")
    sys.exit(status)
