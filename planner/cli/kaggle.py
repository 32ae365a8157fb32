"""`planner kaggle`."""

import re
import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from planner.cli.common import say
from planner.errors import PlannerError
from planner.live.kaggle import AgentOptions, write_submission
from planner.runs.play import Rules

PYTHONS = ("3.12", "3.13")
HOURS = 5.0
MOST_HOURS = 24


def kaggle(
    starter: Annotated[Path, Argument(metavar="STARTER", help="Your copy of the Kaggle starter.")],
    user: Annotated[
        str | None,
        Option(metavar="NAME", help="Your Kaggle user name.", show_default="the notebook's owner"),
    ] = None,
    hours: Annotated[float, Option(metavar="N", help="Wall time for all games together.")] = HOURS,
    max_actions: Annotated[int, Option(min=1, help="Actions for each game.")] = Rules.max_actions,
    seed: Annotated[int, Option(min=0, help="Seeds the player's choices.")] = 0,
    python: Annotated[
        list[str] | None,
        Option(
            metavar="X.Y",
            help="Download wheels for this Python. May be repeated.",
            show_default=" and ".join(PYTHONS),
        ),
    ] = None,
) -> None:
    """Write a Kaggle submission into the starter: the agent, its wheels and their install."""
    if not 0 < hours <= MOST_HOURS:
        raise PlannerError(f"--hours must be above 0 and at most {MOST_HOURS}, not {hours:g}")
    for version in python or ():
        if not re.fullmatch(r"3\.\d\d", version):
            raise PlannerError(f"--python takes a version such as {PYTHONS[0]}, not {version!r}")
    entry = AgentOptions(max_actions, round(hours * 3600), seed)
    for copy in write_submission(starter, user, entry, python or PYTHONS):
        say(f"Kept the earlier file as {copy}")
    say(f"Written. After `make setup` in {shlex.quote(str(starter))}:")
    say("  .venv/bin/pip install wheels/arc_planner-*.whl && make verify-local")
    say("  KAGGLE_API_TOKEN=$(cat .kaggle/access_token) .venv/bin/kaggle datasets create -p wheels")
    say("  make submit")
