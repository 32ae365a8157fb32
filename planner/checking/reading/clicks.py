"""Sorts the 4,096 clicks into classes that a game's code cannot tell apart.

The coordinates are followed from `self.action` to each place where the rules first compute with
them. Clicks are alike if they give the same result in all those places.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from arcengine import Camera

from planner.actions import CLICK, SIZE, Action
from planner.checking.reading.code import Code, name_of
from planner.checking.reading.display import Display

RESIZING = frozenset({"resize", "set_level", "set_level_by_name", "level_reset", "full_reset"})
SIZES = frozenset({"width", "height", "_width", "_height"})


class ClickClasses:
    def __init__(self, code: Code, display: Display) -> None:
        self._code, self._display = code, display
        self._cuts: set[tuple[object, ...]] = set()
        """Each gives, for every value of a coordinate, what the code makes of it."""
        self._uses_camera = False
        self._followed: set[ast.AST] = set()
        self._by_size: dict[tuple[int, int], list[Action]] = {}
        self._follow_all([*display.mentions("action"), *display.mentions("_action")])

    def one_of_each(self, camera: Camera) -> list[Action]:
        size = camera.width, camera.height
        if size not in self._by_size:
            classes = defaultdict(list)
            axis = [tuple(cut[value] for cut in self._cuts) for value in range(SIZE)]
            cell = cache(camera.display_to_grid) if self._uses_camera else lambda *_: None
            for y in range(SIZE):
                for x in range(SIZE):  # Which coordinate goes where is not traced.
                    classes[axis[x], axis[y], cell(x, y), cell(y, x)].append(Action(CLICK, x, y))
            self._by_size[size] = [alike[0] for alike in classes.values()]
        return self._by_size[size]

    def _follow_all(self, nodes: Iterable[ast.AST] | None) -> None:
        if nodes is None:
            self._cuts.add(tuple(range(SIZE)))
        for node in nodes or ():
            if node not in self._followed and not self._display.only_shown(node):
                self._followed.add(node)
                self._follow_all(self._copies(node))

    def _copies(self, node: ast.AST) -> Iterable[ast.AST] | None:
        """Where the action, its data or a coordinate goes unchanged. None for anywhere."""
        code = self._code
        match parent := code.parents[node]:
            case ast.Attribute(attr="id") | ast.Compare(ops=[ast.Is() | ast.IsNot()]):
                return []
            case ast.Compare(ast.Constant(str()), [ast.In() | ast.NotIn()]):
                return []
            case ast.Attribute(attr="data" | "get") | ast.Call(ast.Name("int"), [_]):
                return [parent]
            case ast.Subscript(owner, ast.Constant(str())) | ast.Call(owner) if owner is node:
                return [parent]
            case ast.BoolOp(ast.Or(), [first, ast.Dict([]) | ast.Constant(0)]) if first is node:
                return [parent]
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                return code.reads_of(name, code.function(node))
            case ast.Tuple(values):
                match code.parents[parent]:
                    case ast.Assign([ast.Tuple(targets)]) if len(targets) == len(values):
                        target = dict(zip(map(id, values), targets, strict=True))[id(node)]
                        if isinstance(target, ast.Name):
                            return code.reads_of(target.id, code.function(node))
            case ast.Call(ast.Attribute(attr="display_to_grid")) if self._camera_is_steady():
                self._uses_camera = True
                return []
            case ast.Call():
                return code.parameter_reads(parent, node)
            case ast.BinOp() | ast.Compare():
                return self._cut(node)
        return None

    def _cut(self, node: ast.AST) -> list[ast.AST] | None:
        """Evaluate the largest expression of this coordinate and constants, such as `x // 8`."""
        cut, text = None, ast.unparse(node)
        for parent in self._code.ancestors(node):
            if not isinstance(parent, ast.BinOp | ast.Compare):
                break
            with suppress(Exception):
                formula = ast.parse(ast.unparse(parent).replace(text, "_value"), mode="eval")
                compiled, known = compile(formula, "<cut>", "eval"), self._constants(formula)
                cut = tuple(eval(compiled, known, {"_value": value}) for value in range(SIZE))
                continue
            break
        if cut is None or not all(isinstance(result, int | float) for result in cut):
            return None
        self._cuts.add(cut)
        return []

    def _constants(self, formula: ast.AST) -> dict[str, object]:
        """The numbers that are bound once, at the top of the module. Nothing can be called."""
        code, known = self._code, dict[str, object](__builtins__={})
        parameters = {arg.arg for arg in code.all(ast.arg)}
        for name in {node.id for node in ast.walk(formula) if isinstance(node, ast.Name)}:
            stores = [n for n in code.names.get(name, ()) if not isinstance(n.ctx, ast.Load)]
            match [code.parents[store] for store in stores]:
                case [ast.Assign(value=ast.Constant(int(value))) as binding] if (
                    isinstance(code.parents[binding], ast.Module) and name not in parameters
                ):
                    known[name] = value
        return known

    def _camera_is_steady(self) -> bool:
        """Whether there is one camera, the engine's, and no step changes its size."""
        code = self._code
        cameras = [call for call in code.all(ast.Call) if name_of(call.func) == "Camera"]
        resized = any(
            node.attr in RESIZING or (node.attr in SIZES and not isinstance(node.ctx, ast.Load))
            for node in code.reach(["step"])
            if isinstance(node, ast.Attribute) and not self._display.overlays.contain(node)
        )
        return len(cameras) <= 1 and not resized and "display_to_grid" not in code.functions
