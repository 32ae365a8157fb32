"""What CPython may compute for compiled code: pure functions of values that never change."""

import enum
import re
import sys
import types
import typing
from collections.abc import Hashable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from planner.compiler.errors import Refusal
from planner.compiler.library import registry

NUMBERS_AND_TEXT = str, bytes, int, float, complex, Fraction, Decimal, np.generic
CONSTANT_TYPES = (
    *NUMBERS_AND_TEXT,
    *(np.dtype, np.iinfo, np.finfo, re.Pattern, re.Match, types.EllipsisType),
    *(types.UnionType, types.GenericAlias, type(typing.List[int]), type(typing.List)),  # noqa: UP006
    *(type(np.s_), type(np.mgrid), type(np.ogrid), type(np.r_), type(np.c_)),
)
DATA_TYPES = *CONSTANT_TYPES, tuple, range, slice, np.ndarray, np.ufunc, enum.Enum
"""Their methods are pure, or change only the cells of an array."""

MODULES = frozenset(
    {
        *("math", "cmath", "numpy", "_operator", "fractions", "statistics", "colorsys", "enum"),
        *("json", "_struct", "re", "string", "textwrap", "unicodedata", "zlib", "binascii"),
        *("base64", "difflib", "keyword", "shlex"),
    }
)
PACKAGES = "scipy.ndimage", "scipy.signal", "scipy.special", "scipy.spatial.distance"
"""They are as pure, and the rest of their library is not."""
COMPILABLE = frozenset(
    {"_collections_abc", "dataclasses", "graphlib", "heapq", "numbers", "operator", "typing"}
)
"""The standard modules that are worth compiling when a step reaches them."""
STOOD_IN_FOR = frozenset(
    {
        "bisect",
        "collections",
        "copy",
        "functools",
        "queue",
        "hashlib",
        "itertools",
        "struct",
        "uuid",
    }
)
MOSTLY_C = frozenset({"numpy", "scipy", "pydantic", "PIL", "pygame", "cv2", "planner"})
BUILT_INS = frozenset(
    {"ascii", "bin", "chr", "divmod", "format", "hex", "issubclass", "oct", "ord", "pow", "repr"}
    | {"round", "sum"}
)
EFFECTS = re.compile(
    r"(load|save|fromfile|tofile|genfromtxt|memmap|set_|seterr|setflags|setbufsize|errstate)\w*"
    r"|dump|resize|base|data|ctypes|flags|flat|nditer|pack_into|(may_)?shares?_memory|info"
)
"""Names within those modules and types that reach outside their arguments."""


def is_pure(function: Any) -> bool:
    if isinstance(function, registry.Pure | np.ufunc):
        return True
    name, module = getattr(function, "__name__", ""), getattr(function, "__module__", None) or ""
    if EFFECTS.fullmatch(name) and name != "loads":
        return False
    owner = getattr(function, "__objclass__", None) or getattr(function, "__self__", None)
    if isinstance(owner, type):
        return issubclass(owner, DATA_TYPES)
    if name == "maketrans":
        return True
    if module == "builtins":
        return name in BUILT_INS
    is_listed = module.partition(".")[0] in MODULES or module.startswith(PACKAGES)
    return callable(function) and is_listed and "random" not in module


def is_harmless(module: str) -> bool:
    """Whether it may be imported before any step has asked for it."""
    return module.partition(".")[0] in MODULES | COMPILABLE | STOOD_IN_FOR


def is_constant(item: Any) -> bool:
    if isinstance(item, (*CONSTANT_TYPES, type, enum.Enum)):
        return True
    return not isinstance(item, np.ndarray) and is_pure(item)


def constant_key(item: Any) -> Hashable | None:
    """Equal for constants that cannot be told apart, so that one copy of each is enough."""
    if isinstance(item, np.ndarray):
        return None if item.flags.writeable else (item.dtype, item.shape, item.tobytes())
    if isinstance(item, (*NUMBERS_AND_TEXT, np.dtype, np.iinfo, types.UnionType, re.Pattern)):
        return id(type(item)), repr(item)
    return None


def refusal(item: Any, construct: str = "") -> Refusal:
    """For a use of `item`, which stayed in CPython. Compiling more files may cure it."""
    made = Refusal(construct or describe(item))
    owners = [item] if isinstance(item, types.FunctionType) else _classes_of(item)
    files = (file for each in owners if _may_compile(each) for file in files_of(each))
    made.wanted = tuple(dict.fromkeys(files))
    return made


def _classes_of(item: Any) -> tuple[type, ...]:
    return (item if isinstance(item, type) else type(item)).__mro__


def _may_compile(owner: Any) -> bool:
    """A decorator gives its function the module of another, so the globals are asked."""
    module = getattr(owner, "__globals__", {}).get("__name__", owner.__module__)
    top = str(module).replace("collections.abc", "_collections_abc").partition(".")[0]
    return top in COMPILABLE if top in sys.stdlib_module_names else top not in MOSTLY_C


def files_of(owner: Any) -> list[str]:
    """The Python files that a function or a class was written in."""
    members = vars(owner).values() if isinstance(owner, type) else [owner]
    found = [each.__code__.co_filename for each in members if isinstance(each, types.FunctionType)]
    if isinstance(owner, type) and not any(map(path_of, found)):
        found.append(getattr(sys.modules.get(owner.__module__), "__file__", None) or "")
    return list(filter(path_of, dict.fromkeys(found)))


def path_of(filename: str) -> Path | None:
    """Of a code object's source. CPython has some standard modules built in."""
    if frozen := re.fullmatch(r"<frozen (.+)>", filename):
        filename = getattr(sys.modules.get(frozen[1]), "__file__", None) or ""
    return Path(filename) if filename.endswith(".py") and Path(filename).is_file() else None


def describe(item: Any) -> str:
    """For a note to the user."""
    if isinstance(item, types.ModuleType):
        return f"the module {item.__name__}"
    if name := getattr(item, "__qualname__", None):
        module = getattr(item, "__module__", None)
        return f"{name}()" if module in (None, "builtins") else f"{module}.{name}()"
    return f"an object of type {type(item).__name__}"
