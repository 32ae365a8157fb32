"""One action of a game, without the frames that nobody looks at.

Both simulators run these functions: one in CPython, and the other compiled.
"""

from typing import Any

from arcengine import ActionInput, ARCBaseGame, GameAction, GameState
from arcengine.base_game import MAX_FRAME_PER_ACTION

ACTIONS = tuple(GameAction)
PLAYING, DEAD, WON = range(3)


def draw(game: Any) -> Any:
    return game.camera.render(game.current_level.get_sprites())


def report(game: Any) -> tuple[int, int, Any]:
    """The status, the levels cleared and the actions on offer."""
    state = game._state
    status = DEAD if state is GameState.GAME_OVER else WON if state is GameState.WIN else PLAYING
    return status, game._score, game._available_actions


def perform(game: Any, number: int, x: int, y: int, every_frame: bool, stop_at_clear: bool) -> Any:
    """The engine's `perform_action`. Gives the last frame, if it had to be drawn, and the count."""
    action = ActionInput(id=ACTIONS[number], data={"x": x, "y": y} if number == 6 else {})
    if number and report(game)[0] != PLAYING:
        raise ValueError("a finished game hears only RESET")
    if not number or type(game).perform_action is not ARCBaseGame.perform_action:
        frames = game.perform_action(action, raw=True).frame
        return frames[-1], len(frames)
    frame = None
    game._full_reset = False
    game._set_action(action)
    for count in range(1, MAX_FRAME_PER_ACTION + 2):
        if game._next_level:
            game._really_set_next_level()
        else:
            game.step()
        if every_frame:
            frame = draw(game)
        if stop_at_clear if game._next_level else game._action_complete:
            return frame, count
    raise ValueError("Action took too many frames")
