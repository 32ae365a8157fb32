"""Whether a game's overlays are sealed: the rules only tell them things, and they write to
nothing but themselves and the frame. Their state, such as the ripple round the last click, is then
no part of the game's.
"""

import ast
import builtins

from planner.checking.reading.code import Code, is_own, name_of, root_of

READERS = frozenset(
    {"get", "items", "keys", "values", "copy", "count", "index", "astype", "tolist", "any", "all"}
)
BUILDERS = frozenset({"list", "set", "dict", "deque", "sorted", "zeros", "full", "array", "copy"})
FRESH = (ast.List, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp, ast.Constant)
CAMERA_CALLS = ("Camera", "replace_interface")


class Overlays:
    """`classes`, and the attributes that are `holders` of them, are empty unless `sealed`."""

    def __init__(self, code: Code) -> None:
        self._code = code
        owners = map(code.owner, code.functions.get("render_interface", ()))
        self.classes = {cls.name for cls in owners if cls}
        self.holders = {
            name
            for name, nodes in code.attributes.items()
            if (stores := [node for node in nodes if not isinstance(node.ctx, ast.Load)])
            and all(self.are_built_by(getattr(code.parents[n], "value", n)) for n in stores)
        }
        self.sealed = self._are_only_told() and self._keep_to_themselves()
        if not self.sealed:
            self.classes, self.holders = set(), set()

    def contain(self, node: ast.AST) -> bool:
        owner = self._code.owner(node)
        return owner is not None and owner.name in self.classes

    def are_built_by(self, node: ast.AST | None) -> bool:
        return isinstance(node, ast.Call) and name_of(node.func) in self.classes

    def _are_only_told(self) -> bool:
        code = self._code
        peeks = [*code.played("_interfaces"), *code.played("render_interface")]
        peeks += [node for node in code.played("render") if "cam" in ast.unparse(node).lower()]
        held = [n for name in self.holders for n in code.attributes[name] if code.is_read(n)]
        named = [node for name in self.classes for node in code.names.get(name, ())]
        outside = [node for node in [*held, *named] if not self.contain(node)]
        return all(map(self.contain, peeks)) and all(map(self._is_harmless_use, outside))

    def _is_harmless_use(self, node: ast.AST) -> bool:
        parent, above, *_ = *self._code.ancestors(node), None
        match parent:
            case ast.Attribute(ctx=ast.Store()) | ast.AnnAssign() | ast.arg():
                return getattr(parent, "value", None) is not node or isinstance(parent, ast.expr)
            case ast.Attribute() if isinstance(node, ast.Name):
                return parent.attr.isupper()  # A constant of the class.
            case ast.Attribute():
                return isinstance(above, ast.Call) and isinstance(
                    self._code.parents[above], ast.Expr
                )
            case ast.Call(func) if func is node:
                targets = getattr(above, "targets", [getattr(above, "target", parent)])
                return {*map(name_of, targets)} <= self.holders or self._is_harmless_use(parent)
            case ast.List():
                call = self._code.parents[above] if isinstance(above, ast.keyword) else above
                return isinstance(call, ast.Call) and name_of(call.func) in CAMERA_CALLS
        return False

    def _keep_to_themselves(self) -> bool:
        code = self._code
        classes = [cls for name in self.classes for cls in code.classes[name]]
        bases = {name_of(base) for cls in classes for base in cls.bases}
        if bases - {"RenderableUserDisplay"}:
            return False
        nodes = [n for cls in classes for f in cls.body for n in ast.walk(f) if code.function(n)]
        methods = {n.name for cls in classes for n in cls.body if isinstance(n, ast.FunctionDef)}
        nodes += code.reach({n.id for n in nodes if isinstance(n, ast.Name)})
        frames = {f.args.args[-1].arg for f in code.functions.get("render_interface", ())}
        return all(self._stays_inside(node, nodes, methods, frames) for node in nodes)

    def _stays_inside(
        self, node: ast.AST, nodes: list[ast.AST], methods: set[str], frames: set[str]
    ) -> bool:
        match node:
            case ast.Global() | ast.Nonlocal():
                return False
            case ast.Attribute(ctx=ast.Store() | ast.Del()):
                return is_own(node)
            case ast.Subscript(target, ctx=ast.Store() | ast.Del()):
                return name_of(target) in frames or _is_fresh(target, nodes)
            case ast.Call(ast.Name(name)):
                return name in self._code.functions or (hasattr(builtins, name) and name != "next")
            case ast.Call(ast.Attribute(owner, name)):
                own = name in methods and name_of(owner) in {"self", "cls", *self.classes}
                library = name_of(root_of(owner)) in {"np", "numpy", "math", *frames}
                reads = name == "__init__" or (name in READERS and name not in self._code.functions)
                return own or library or reads or _is_fresh(owner, nodes)
        return not isinstance(node, ast.Call)


def _is_fresh(target: ast.expr, nodes: list[ast.AST]) -> bool:
    """Whether the overlay only ever puts containers of its own making under this name."""
    if not (isinstance(target, ast.Name) or is_own(target)):
        return False
    text, values, bindings = ast.unparse(target), [], 0
    for node in nodes:
        match node:
            case ast.Assign([bound], value) | ast.AnnAssign(bound, _, ast.expr() as value):
                values += [value] if ast.unparse(bound) == text else []
            case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                bindings += ast.unparse(node) == text
            case ast.arg(name):
                bindings += name == text
    made = [v for v in values if isinstance(v, FRESH) or name_of(getattr(v, "func", v)) in BUILDERS]
    return 0 < len(made) == bindings
