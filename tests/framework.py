"""The real ARC-AGI-3-Agents framework, set up as the Kaggle starter does and run on loopback."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

REGISTRY = """
from .agent import Agent, Playback
from .my_agent import MyAgent
from .recorder import Recorder
from .swarm import Swarm

AVAILABLE_AGENTS = {"myagent": MyAgent, **dict.fromkeys(Recorder.list(), Playback)}
"""
AGENT = """
from agents.agent import Agent
from planner.live.agent import PlannerAgent

class MyAgent(PlannerAgent, Agent):
"""


def checkout(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} does not name a checkout")
    return Path(os.environ[variable])


def set_up(source, folder, **settings):
    """Copy the framework without its `.env.example`, which points at the public server."""
    shutil.copytree(source / "agents", folder / "agents")
    shutil.copy(source / "main.py", folder)
    (folder / "agents/__init__.py").write_text(REGISTRY)
    lines = [f"    {name} = {value!r}\n" for name, value in {"SEED": 0, **settings}.items()]
    (folder / "agents/my_agent.py").write_text("".join([AGENT, *lines]))
    return folder


def start(folder, url, *arguments):
    """Run `main.py` against `url`. Its output goes to `folder/output`."""
    server = {"SCHEME": "http", "HOST": "127.0.0.1", "PORT": str(urlsplit(url).port)}
    toolkit = {"ARC_BASE_URL": url, "OPERATION_MODE": "online", "ARC_API_KEY": "local"}
    with (folder / "output").open("w") as output:
        return subprocess.Popen(
            [sys.executable, "main.py", *(arguments or ("--agent", "myagent"))],
            cwd=folder,
            env=os.environ | server | toolkit | {"RECORDINGS_DIR": "recordings"},
            stdout=output,
            stderr=output,
        )
