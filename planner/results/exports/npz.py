"""A solution as arrays for training, one row for each action."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from planner.actions import RESET, UNDO
from planner.files import sign_archive
from planner.results.exports.footage import Take
from planner.results.solution import Solution


def write_npz(takes: Iterable[Take], solution: Solution, path: Path) -> None:
    frames, actions, levels, steps_to_go, available, counted = [], [], [], [], [], []
    for take in takes:
        before = take.start
        for done, shot in enumerate(take.shots):
            frames.append(before)
            actions.append(shot.action)
            available.append([kind in (RESET.id, *shot.offered) for kind in range(UNDO.id + 1)])
            levels.append(take.level)
            steps_to_go.append(len(take.shots) - done if take.is_beaten else -1)
            counted.append(take.cleared)
            before = shot.frames[-1]
    np.savez_compressed(
        path,
        frames=np.array(frames, dtype=np.int8),
        actions=np.array(actions, dtype=np.int8),
        available=np.array(available, dtype=np.bool_),
        counted=np.array(counted, dtype=np.bool_),
        level=np.array(levels, dtype=np.int16),
        steps_to_go=np.array(steps_to_go, dtype=np.int32),
        lower_bound=np.array([each.lower_bound or 0 for each in solution.levels], np.int32),
        final_frame=take.end,
        game_id=solution.game_id,
        access=solution.access.value,
        kind=solution.kind.value,
    )
    sign_archive(path)
