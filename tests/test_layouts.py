"""Each ctypes structure in the package, against the C compiler's layout of its original.

A structure is taken to mirror the C type of the same name, less any "Native" before it.
"""

import ctypes
import importlib
import re
import sysconfig
from pathlib import Path

import pytest

from planner.compiler.toolchain import toolchain
from planner.compiler.translation.primitives import RUNTIME
from planner.version import PACKAGE

C_NAMES = {
    "GraphHead": "Graph",
    "_Fields": "Branch",
    "SetObject": "PySetObject",
    "Callbacks": "Host",
}
HEADS = {"GraphHead", "SetObject"}
"""They mirror only the first fields."""
PYTHON_H = Path(sysconfig.get_path("include"), "Python.h")
C_FILES = sorted(PACKAGE.rglob("*.[ch]"))


def structures():
    for path in sorted(PACKAGE.rglob("*.py")):
        if re.search(r"\bStructure\b", path.read_text()):
            name = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
            for each in vars(importlib.import_module(name)).values():
                is_structure = isinstance(each, type) and issubclass(each, ctypes.Structure)
                if is_structure and each.__module__ == name:
                    yield pytest.param(each, path, id=f"{name}.{each.__name__}")


def assertions(structure, c_type, prefix=""):
    for name, kind, *_ in structure._fields_:
        if c_type.startswith("Py") and name == "head":
            continue
        field, place = getattr(structure, name), f"(({c_type} *)0)->{prefix}{name}"
        start = f"offsetof({c_type}, {prefix[:-1]})" if prefix else 0
        yield f"offsetof({c_type}, {prefix}{name}) - {start} == {field.offset}"
        yield f"sizeof({place}) == {field.size}"
        if issubclass(kind, ctypes.Structure):
            yield from assertions(kind, c_type, f"{prefix}{name}.")
        elif not issubclass(kind, ctypes.Array):
            is_real = kind in (ctypes.c_float, ctypes.c_double)
            yield f"_Generic({place}, float: 1, double: 1, default: 0) == {is_real:d}"


def check(structure, beside, folder):
    """Raises `Refusal`, with the first assertion that fails."""
    name = C_NAMES.get(structure.__name__, structure.__name__.removeprefix("Native"))
    pattern = re.compile(rf"(?m)^(}} {name};|typedef struct .*}} {name};|struct {name} {{)")
    homes = [path for path in C_FILES if pattern.search(path.read_text())]
    if name.startswith("Py"):
        homes = [PYTHON_H] if PYTHON_H.exists() else pytest.skip("this Python has no headers")
    assert homes, f"no C type is called {name}: name its original in C_NAMES"
    home = max(homes, key=lambda path: len(set(path.parents) & set(beside.parents)))
    claims = [*assertions(structure, name)]
    claims += [f"sizeof({name}) == {ctypes.sizeof(structure)}"] * (structure.__name__ not in HEADS)
    includes = ["stddef.h", *["runtime.h"] * (home.parent == RUNTIME and home.suffix == ".h"), home]
    lines = [f'#include "{path}"' for path in includes]
    lines += [f'_Static_assert({claim}, "{claim}");' for claim in claims]
    (source := folder / "layout.c").write_text("\n".join(lines))
    toolchain().compile(
        source, folder / "layout.o", ["-O0", "-w", f"-I{RUNTIME}", f"-I{PYTHON_H.parent}"]
    )


@pytest.mark.parametrize(("structure", "path"), list(structures()))
def test_a_structure_is_laid_out_as_in_c(structure, path, tmp_path):
    check(structure, path, tmp_path)


def test_swapped_fields_are_noticed(tmp_path):
    from planner.explore.clicks import Spot

    swapped = type("Spot", (ctypes.Structure,), {"_fields_": Spot._fields_[::-1]})
    with pytest.raises(Exception, match="offsetof"):
        check(swapped, PACKAGE, tmp_path)
