"""Calls a function in a new Python, where no game has been and nothing that it does can last."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

PATIENCE = 60
# The empty package spares each process the imports of `planner/__init__.py`.
CALLER = """
import os, pickle, sys, types
sys.modules["planner"] = package = types.ModuleType("planner")
package.__path__, sys.path[:] = sys.argv[1:2], sys.argv[2:]
function, arguments = pickle.load(sys.stdin.buffer)
answer = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
answer.write(pickle.dumps(function(*arguments)))
answer.close()
"""


def call_elsewhere[T](function: Callable[..., T], *arguments: object, **variables: str) -> T | None:
    """None if it fails. `variables` are added to its environment."""
    usual = {"OPENBLAS_NUM_THREADS": "1", "ONLY_RESET_LEVELS": "false"}
    try:
        said = subprocess.check_output(
            [sys.executable, "-P", "-c", CALLER, str(Path(__file__).parents[2]), *sys.path],
            input=pickle.dumps((function, arguments)),
            env=os.environ | usual | variables,
            stderr=subprocess.DEVNULL,
            timeout=PATIENCE,
        )
    except subprocess.SubprocessError:
        return None
    return pickle.loads(said) if said else None
