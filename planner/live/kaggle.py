"""Turning a copy of the ARC-AGI-3 Kaggle starter into a submission of the player."""

import itertools
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

from planner.errors import PlannerError
from planner.files import read_json, replacing, trying_to, validate, write_atomically
from planner.live.wheels import download_dependencies, pack_self
from planner.version import VERSION

AGENT = Path("agent", "my_agent.py")
BUILDER = Path("scripts", "build_notebook.py")
KERNEL = Path("notebooks", "kernel-metadata.json")
WHEELS = Path("wheels")
DATASET = "arc-planner-wheels"
NO_USER = "REPLACE_WITH_YOUR_USERNAME"
KERNEL_LIMIT_MB = 1

AGENT_SOURCE = '''\
"""Written by `planner kaggle`."""

from agents.agent import Agent

from planner.live.agent import PlannerAgent


class MyAgent(PlannerAgent, Agent):
    MAX_ACTIONS = {max_actions}  # For each game.
    SECONDS = {seconds}  # For all games together.
    SEED = {seed}
    RATE = 0  # Kaggle's gateway is the toolkit's own server, which sets no limit.
'''
INSTALL = """\
!pip install --no-index {links} arc-planner=={version}
import subprocess, sys
trial = "import planner.live.agent, planner.explore.clicks as c, planner.version as v"
trial = [sys.executable, "-c", trial + "; c.Ranker(); print(v.VERSION)"]
trial = subprocess.run(trial, capture_output=True, text=True)
if trial.stdout.split()[-1:] != ["{version}"]:
    raise RuntimeError("arc-planner {version} did not install\\n" + trial.stderr)
"""
"""The end of the install cell.

pip runs again, so that the competition's arc-agi is in place first and is kept. Its failure does
not stop a notebook, and a trial run never starts the agent, so the cell imports it. That takes a
new process, as the notebook's own may hold older versions of what pip has just replaced.
"""


class AgentOptions(NamedTuple):
    """What goes into the submission."""

    max_actions: int
    seconds: int
    seed: int


class _Kernel(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: str
    dataset_sources: list[str] = []


def write_submission(
    starter: Path, user: str | None, entry: AgentOptions, pythons: Sequence[str]
) -> list[Path]:
    """Returns the copies kept of files that were replaced.

    The starter's own files change only once every wheel is there.
    """
    if missing := [str(file) for file in (BUILDER, KERNEL) if not (starter / file).is_file()]:
        raise PlannerError(f"{starter} is not the Kaggle starter: it has no {missing[0]}")
    kernel = validate(_Kernel, read_json(starter / KERNEL, KERNEL_LIMIT_MB), starter / KERNEL)
    owner, _, notebook = kernel.id.rpartition("/")
    user = (user or owner).strip()
    if user == NO_USER or not re.fullmatch(r"[A-Za-z0-9][\w.-]*", user, re.ASCII):
        raise PlannerError("give your Kaggle user name with --user")
    dataset = f"{user}/{DATASET}"
    kernel.id = f"{user}/{notebook}"
    others = [source for source in kernel.dataset_sources if not source.endswith(f"/{DATASET}")]
    kernel.dataset_sources = [*others, dataset]
    texts = {
        AGENT: AGENT_SOURCE.format(**entry._asdict()),
        BUILDER: _with_install(starter / BUILDER, dataset),
        KERNEL: json.dumps(kernel.model_dump(), indent=2) + "\n",
    }
    _write_dataset(starter / WHEELS, dataset, pythons)
    return [copy for file, text in texts.items() if (copy := _replace(starter / file, text))]


def _with_install(builder: Path, dataset: str) -> str:
    """The notebook's builder, made to install our wheels and to ask for no GPU."""
    with trying_to(f"read {builder}"):
        text = builder.read_text(encoding="utf-8-sig", errors="replace")
    text = re.sub(rf"(?m)^.*# {DATASET}\n", "", text)
    cell = re.search(r"(?ms)^    install_cell = code_cell\(.*?^    \)[ \t]*\n", text)
    if cell is None:
        raise PlannerError(f"{builder} has no install_cell to add the wheels to")
    # Kaggle has mounted datasets at both places, and pip passes over one that is missing.
    links = f"--find-links /kaggle/input/datasets/{dataset} --find-links /kaggle/input/{DATASET}"
    added = "".join(
        f'    install_cell["source"] += {"\n" + line!r}  # {DATASET}\n'
        for line in INSTALL.format(links=links, version=VERSION).splitlines()
    )
    text = text[: cell.end()] + added + text[cell.end() :]
    return re.sub(r'(?m)^ACCELERATOR = ".*?"', 'ACCELERATOR = "cpu"', text)


def _write_dataset(folder: Path, dataset: str, pythons: Sequence[str]) -> None:
    with trying_to(f"write to {folder}"):
        folder.mkdir(exist_ok=True)
        (folder / ".gitignore").write_text("*\n")  # They come to 300 MB.
        wheel = pack_self(folder)
        for earlier in set(folder.glob("arc_planner-*.whl")) - {wheel}:
            earlier.unlink()
    download_dependencies(wheel, pythons)
    metadata = {"title": DATASET, "id": dataset, "licenses": [{"name": "other"}]}
    write_atomically(folder / "dataset-metadata.json", json.dumps(metadata, indent=2) + "\n")


def _replace(path: Path, text: str) -> Path | None:
    """Write `text`, and keep what the file held under the first free number."""
    copy = None
    with trying_to(f"write {path}"):
        if path.exists():
            if (before := path.read_bytes()) == text.encode():
                return None
            names = (path.with_name(f"{path.name}.{number}.bak") for number in itertools.count(1))
            copy = next(name for name in names if not name.exists())
            with replacing(copy) as draft:
                draft.write_bytes(before)
    write_atomically(path, text)
    return copy
