"""From `my.py:Agent`, `package.module:Agent` or a class to an agent that can be played."""

import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from planner.errors import PlannerError, one_line
from planner.results.tables import plain

type AgentLike = str | Path | Callable[..., Any]

OWN_PREFIX = "own_agent_"
"""Before the name of a file's module, since the file may be called random.py."""
FRAMEWORK_METHODS = "main", "is_done", "choose_action"
NO_AGENT = "it needs a method choose(seen), or the Agents framework's Agent as a base"


@dataclass(frozen=True)
class OwnAgent:
    make: Callable[..., Any]
    name: str

    @property
    def is_of_framework(self) -> bool:
        return _is_of_framework(self.make)

    @property
    def max_actions(self) -> int | None:
        """The limit that its class sets for itself, as the framework's agents do."""
        stated = getattr(self.make, "MAX_ACTIONS", None)
        return stated if isinstance(stated, int) and stated > 0 else None

    def seeded(self, seed: int) -> Any:
        takes_seed = "seed" in inspect.signature(self.make).parameters
        return self.make(seed=seed) if takes_seed else self.make()


def load_agent(given: AgentLike, name: str = "") -> OwnAgent:
    """A function that makes an agent will do for a class."""
    make = _find(str(given)) if isinstance(given, str | Path) else given
    if not callable(make):
        raise PlannerError(f"the agent must be a class, not an object of {type(make).__name__}")
    named = getattr(make, "func", make)  # As in `functools.partial`.
    title = getattr(named, "__name__", "agent")
    if isinstance(make, type) and not _is_agent(make):
        raise PlannerError(f"{title} is no agent: {NO_AGENT}")
    module = getattr(named, "__module__", "__main__").rpartition(".")[2].removeprefix(OWN_PREFIX)
    usual = title if module == "__main__" else f"{module}.{title}"
    return OwnAgent(make, plain(name).strip() or usual)


def _is_of_framework(cls: object) -> bool:
    return all(hasattr(cls, method) for method in FRAMEWORK_METHODS)


def _is_agent(cls: type) -> bool:
    return hasattr(cls, "choose") or _is_of_framework(cls)


def _find(text: str) -> Any:
    where, colon, name = text.strip().rpartition(":")
    where, name = (where, name) if colon and name.isidentifier() else (text.strip(), "")
    module = _load(where)
    classes = [each for each in vars(module).values() if isinstance(each, type)]
    agents = [cls for cls in classes if cls.__module__ == module.__name__ and _is_agent(cls)]
    names = ", ".join(cls.__name__ for cls in agents)
    if name and not hasattr(module, name):
        raise PlannerError(f"{where} defines no {name}" + f"; it has {names}" * bool(names))
    if not name and len(agents) > 1:
        raise PlannerError(f"{where} has {names}: name one, as in {where}:{agents[0].__name__}")
    if not name and not agents:
        raise PlannerError(f"{where} defines no agent: {NO_AGENT}")
    return getattr(module, name) if name else agents[0]


def _load(where: str) -> ModuleType:
    path = Path(where).expanduser()
    is_file = path.suffix.lower() == ".py" or len(path.parts) != 1
    if is_file and not path.is_file():
        raise PlannerError(f"--agent takes FILE.py:CLASS, and there is no file {where!r}")
    _make_importable(Path.cwd())
    try:
        return _import_file(path.resolve()) if is_file else importlib.import_module(where)
    except (Exception, SystemExit) as error:
        raise PlannerError(f"{where} does not load: {one_line(error)}") from error


def _import_file(path: Path) -> ModuleType:
    """As a part of its package, if it has one, so that its relative imports work."""
    package = next((each for each in path.parents[:2] if _is_package(each)), None)
    if package:
        root = next(each for each in package.parents if not _is_package(each))
        _make_importable(root)
        return importlib.import_module(".".join(path.relative_to(root).with_suffix("").parts))
    _make_importable(path.parent)
    name = f"{OWN_PREFIX}{path.stem}"
    loader = SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()


def _make_importable(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
