"""Compiles a game with a counter on each branch, and a hook before each frame."""

import ast
from collections.abc import Callable
from types import CodeType

PROBE = "_planner_probe"
DRAWING = "render_interface"
EXACT_COUNTS = 16
"""Higher hit counts are told apart only by their power of two."""


class Probe:
    """What the instrumented code reports to. The game's own code never reads it."""

    __slots__ = ("_zeros", "hits", "watch")

    def __init__(self, branches: int) -> None:
        self._zeros = [0] * branches
        self.hits = [0] * branches
        self.watch: Callable[[object], None] | None = None
        """Called at the start of each method named `step`, with its `self`."""

    def clear(self) -> None:
        self.hits[:] = self._zeros

    def features(self) -> list[int]:
        """One number for each branch taken since `clear`, and how often it was."""
        return [
            branch << 6 | (hits if hits < EXACT_COUNTS else EXACT_COUNTS + hits.bit_length())
            for branch, hits in enumerate(self.hits)
            if hits
        ]


def instrument(tree: ast.Module, filename: str) -> tuple[CodeType, Probe]:
    """Changes `tree`. The code expects the probe as a global named `PROBE`."""
    counter = _Counter()
    for node in tree.body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            counter.visit(node)
    return compile(tree, filename, "exec", dont_inherit=True), Probe(counter.branches)


class _Counter(ast.NodeVisitor):
    branches = 0

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        if node.name == DRAWING:
            return
        self.generic_visit(node)
        if node.name == "step" and len(node.args.args) == 1:
            hook = _statement(f"{PROBE}.watch and {PROBE}.watch({node.args.args[0].arg})", node)
            node.body.insert(ast.get_docstring(node) is not None, hook)

    def visit_If(self, node: ast.If) -> None:
        self.generic_visit(node)
        self._count(node.body)
        if node.orelse and not isinstance(node.orelse[0], ast.If):
            self._count(node.orelse)

    def visit_match_case(self, node: ast.match_case) -> None:
        self.generic_visit(node)
        self._count(node.body)

    def _count(self, arm: list[ast.stmt]) -> None:
        # Skipping an item of a loop says little, and is the commonest branch of all.
        if not isinstance(arm[0], ast.Continue):
            arm.insert(0, _statement(f"{PROBE}.hits[{self.branches}] += 1", arm[0]))
            self.branches += 1


def _statement(text: str, place: ast.stmt) -> ast.stmt:
    statement = ast.parse(text).body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement
