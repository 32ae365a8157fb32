"""One action of a game, without the frames that nobody looks at.

Both simulators run these functions: one in CPython, and the other compiled.
"""

from typing import Any

from arcengine import ActionInput, ARCBaseGame, GameAction, GameState
from arcengine.base_game import MAX_FRAME_PER_ACTION

ACTIONS = tuple(GameAction)
CLICK = 6
PLAYING, DEAD, WON = range(3)


def draw(game: Any) -> Any:
    return game.camera.render(game.current_level.get_sprites())


def report(game: Any) -> tuple[int, int, Any]:
    """The status, the levels cleared and the actions on offer."""
    state = game._state
    status = DEAD if state is GameState.GAME_OVER else WON if state is GameState.WIN else PLAYING
    return status, game._score, game._available_actions


def perform(game: Any, number: int, x: int, y: int, every_frame: bool) -> tuple[Any, int]:
    """The engine's `perform_action`, but that it stops at a clear, short of the next level.

    Gives the last frame, if it had to be drawn, and the count of frames.
    """
    if number and (game._state is GameState.GAME_OVER or game._state is GameState.WIN):
        raise ValueError("a finished game hears only RESET")
    if not number or type(game).perform_action is not ARCBaseGame.perform_action:
        return perform_in_full(game, number, x, y)
    begin(game, number, x, y)
    for count in range(1, MAX_FRAME_PER_ACTION + 2):
        frame = advance(game, every_frame)
        if is_over(game):
            return frame, count
    raise ValueError("Action took too many frames")


def perform_in_full(game: Any, number: int, x: int, y: int) -> tuple[Any, int]:
    frames = film(game, number, x, y)[0]
    return frames[-1], len(frames)


def film(game: Any, number: int, x: int, y: int) -> tuple[Any, bool, tuple[int, int, Any]]:
    """Every frame of an action, whether it restarted the whole game, and a report."""
    reply = game.perform_action(_action_input(number, x, y), raw=True)
    return reply.frame, reply.full_reset, report(game)


def finish(game: Any) -> tuple[Any, tuple[int, int, Any]]:
    """The rest of an action that `perform` left at a clear: any last frame, and a report."""
    frame = None
    for _ in range(MAX_FRAME_PER_ACTION + 1):
        if game.is_action_complete():
            return frame, report(game)
        if game._next_level:
            game._really_set_next_level()
        else:
            game.step()
        frame = draw(game)
    raise ValueError("Action took too many frames")


def begin(game: Any, number: int, x: int, y: int) -> None:
    game._full_reset = False
    game._set_action(_action_input(number, x, y))


def advance(game: Any, every_frame: bool) -> Any:
    game.step()
    return draw(game) if every_frame else None


def is_over(game: Any) -> Any:
    return game._next_level or game._action_complete


def _action_input(number: int, x: int, y: int) -> ActionInput:
    return ActionInput(id=ACTIONS[number], data={"x": x, "y": y} if number == CLICK else {})
