"""A solution as a recording. The toolkit's recorder is not used: it hides a failed write."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
from arcengine import FrameDataRaw

from planner.files import SIGNATURE
from planner.results.solution import Solution
from planner.results.verify import open_session
from planner.worlds.catalog.source import Game


def write_recording(game: Game, solution: Solution, path: Path, playback: bool = False) -> None:
    """With `playback`, for the Agents framework's Playback, which needs action ids as integers."""
    session = open_session(game, solution)
    opening: dict[str, Any] = {"creator": SIGNATURE} | _event(session.reply, playback)
    if playback:  # It sends every action in the file, and a competition would count this RESET.
        del opening["data"]["action_input"]
    with path.open("w", encoding="utf-8") as file:
        print(json.dumps(opening), file=file)
        for route in (*solution.routes, solution.ending):
            for action in route:
                if session.step(action).frames:
                    print(json.dumps(_event(session.reply, playback)), file=file)


def _event(reply: FrameDataRaw, numbered: bool) -> dict[str, Any]:
    action = reply.action_input
    data = {
        "game_id": reply.game_id,
        "state": reply.state.name,
        "levels_completed": reply.levels_completed,
        "win_levels": reply.win_levels,
        "action_input": {
            "id": action.id.value if numbered else action.id.name,
            "data": action.data,
            "reasoning": None,
        },
        "guid": reply.guid,
        "full_reset": reply.full_reset,
        "available_actions": reply.available_actions,
        "frame": [np.asarray(frame).tolist() for frame in reply.frame],
    }
    return {"timestamp": datetime.now(UTC).isoformat(), "data": data}
