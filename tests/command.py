"""Runs the `planner` command in a fork of a process that has imported it, which saves seconds."""

import multiprocessing
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from planner.cli import main

TIMEOUT = 300
STREAMS = ("stdout", "stderr")
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["planner.cli", "planner.public"])


def run_forked(arguments, cwd):
    with TemporaryDirectory() as folder:
        process = FORKS.Process(target=_main, args=(arguments, cwd, dict(os.environ), folder))
        process.start()
        process.join(TIMEOUT)
        if process.exitcode is None:
            process.kill()
            raise subprocess.TimeoutExpired(arguments, TIMEOUT)
        output = [Path(folder, stream).read_text() for stream in STREAMS]
    return subprocess.CompletedProcess(arguments, process.exitcode, *output)


def run_afresh(arguments, cwd, env):
    """In a new interpreter, so that `env` is in force while it imports."""
    command = [sys.executable, "-m", "planner", *arguments]
    return subprocess.run(
        command, cwd=cwd, env=os.environ | env, capture_output=True, text=True, timeout=TIMEOUT
    )


def _main(arguments, cwd, environment, folder):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for number, stream in enumerate(STREAMS, 1):
        os.dup2(os.open(Path(folder, stream), os.O_WRONLY | os.O_CREAT), number)
    sys.argv = ["planner", *arguments]
    main()
