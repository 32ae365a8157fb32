"""All that reading a game's code has established, as a proof needs it."""

import ast

from arcengine import ARCBaseGame

from planner.actions import CLICK, RESET, Action
from planner.checking.reading.audit import doubt_about, imported_modules
from planner.checking.reading.budgets import find_budgets
from planner.checking.reading.carry import LEVEL_LISTS, Carry, is_fixed
from planner.checking.reading.clicks import ClickClasses
from planner.checking.reading.code import Code, is_own, name_of
from planner.checking.reading.display import ENGINE_FIELDS, Display

BOOKKEEPING = ("_action_count", "_action_complete", "_full_reset")
"""The engine overwrites these before it reads them, or only asks whether the count is 0."""
RESETS = ("on_set_level", "handle_reset", "level_reset", "full_reset")
"""These run while `self.action` is still the action before."""
REORDERING = ("set_layer", "_layer", "_sprites", "_sorted_sprites", "_need_sort")


class GameRules:
    """Holds no part of `game`, so it serves for any instance of it."""

    def __init__(self, code: Code, game: ARCBaseGame) -> None:
        self.code, self.module = code, type(game).__module__
        self.doubt = doubt_about(code)
        self.imports = imported_modules(code)
        self.display = display = Display(code)
        self.carry = Carry(code, display, game)
        self.clicks = ClickClasses(code, display)
        self.budgets = {} if self.carry.names or self.doubt else self._budgets(game)
        """None where something outlasts a reset, since running out might then be of use."""
        self.stored_elsewhere = {
            node.attr
            for node in code.all(ast.Attribute)
            if not (isinstance(node.ctx, ast.Load) or is_own(node))
            and name_of(node.value) not in display.overlays.holders
        }
        """Attributes that are set on something other than `self`: a class or a module, perhaps."""
        self.reorders_sprites = any(map(code.played, REORDERING))
        """If not, the order that a level caches for look-ups follows from its sprites."""
        self.unread = {*self.budgets, *self._unread_fields(), *self._unread_attributes(game)}

    def moves(self, game: ARCBaseGame) -> list[Action]:
        """One of each move that differs. A RESET that would take back a level is none."""
        resets = [RESET] if game._action_count or not game._score else []
        if game._state.name == "GAME_OVER":
            return resets
        keys = [Action(number) for number in game._available_actions if number not in (0, CLICK)]
        clicks = self.clicks.one_of_each(game.camera) if CLICK in game._available_actions else []
        return [*keys, *clicks, *resets]

    def _budgets(self, game: ARCBaseGame) -> dict[str, int]:
        found = find_budgets(self.code, self.display)
        return {k: sign for k, sign in found.items() if type(getattr(game, k, None)) is int}

    def _unread_fields(self) -> list[str]:
        unread = [name for name in BOOKKEEPING if self.display.is_unread(name)]
        if not {"action", "_action"} & {*map(name_of, self.code.reach(RESETS))}:
            unread.append("_action")
        return unread if self.carry.other_levels else [*unread, *LEVEL_LISTS]

    def _unread_attributes(self, game: ARCBaseGame) -> list[str]:
        if self.doubt:  # It may read them by means that the source does not show.
            return []
        own = {k: v for k, v in vars(game).items() if k not in ENGINE_FIELDS}
        plain = [k for k, v in own.items() if is_fixed(v) and not hasattr(ARCBaseGame, k)]
        return [name for name in plain if self.display.is_unread(name)]
