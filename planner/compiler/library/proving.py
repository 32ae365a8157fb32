"""How a proof plays an action: as the engine does, with every frame drawn. moves.c calls these."""

from typing import Any

from arcengine import ARCBaseGame, GameState
from arcengine.base_game import MAX_FRAME_PER_ACTION

from planner.compiler import stepping
from planner.compiler.library.chance import SHARED
from planner.compiler.library.registry import c

PLAYED, UNDRAWN, RAISED = range(3)
GOES_ON, GOES_ON_AFTER_RAISING, CLEARS, LEAVES = range(4)
RESET_ALONE = 1


def play(game: Any, number: Any, x: Any, y: Any, goal: Any) -> int:
    """Stops at the goal, or before the last frame. The toolkit plays on after an exception."""
    try:
        if not number or type(game).perform_action is not ARCBaseGame.perform_action:
            stepping.perform_in_full(game, number, x, y)
            return PLAYED
        stepping.begin(game, number, x, y)
        return _animate(game, goal)
    except BaseException:
        return RAISED


def _animate(game: Any, goal: Any) -> int:
    for _ in range(MAX_FRAME_PER_ACTION + 1):
        if game._next_level:
            game._really_set_next_level()
        else:
            game.step()
        if game._score >= goal:
            return PLAYED
        if game.is_action_complete():
            return UNDRAWN
        stepping.draw(game)
        if game.is_action_complete():
            return PLAYED
    return RAISED


def draw_last(game: Any) -> int:
    try:
        stepping.draw(game)
    except BaseException:
        return RAISED
    if not game.is_action_complete():
        c.refuse_text("an overlay that prolongs an action")
    return PLAYED


def judge(game: Any, goal: Any, floor: Any) -> int:
    if game._score >= goal or game._state is GameState.WIN:
        return CLEARS
    if game._score < floor:
        return LEAVES
    c.forget_levels(game._levels, game._current_level_index)
    return GOES_ON


def offer(game: Any) -> Any:
    """A bit for each action."""
    actions = RESET_ALONE
    if game._state is not GameState.GAME_OVER:
        for number in range(1, 8):
            actions |= (number in game._available_actions) << number
    return c.index_value(actions)


def ignore_item(_: Any, __: Any, /) -> None:
    pass


def unseed() -> None:
    """Whoever else draws from the shared generators changes what a game gets from them."""
    SHARED[0]._twister = SHARED[1]._state = None


FUNCTIONS = play, draw_last, judge, offer, ignore_item
