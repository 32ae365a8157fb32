"""How a level is reached, and plays of it on a fresh game with the engine as it is."""

from dataclasses import dataclass
from itertools import chain

from arcengine import ActionInput, GameState

from planner.actions import CLICK, RESET, Action, Route
from planner.errors import PlannerError
from planner.worlds.catalog.source import Game, instantiate
from planner.worlds.simulator.stage import SimulatorStage, Tier
from planner.worlds.toolkit import GAME_ACTIONS, environment


@dataclass(frozen=True)
class EnteredLevel:
    """The level that follows `routes`, which begin at the game's `start_level`."""

    game: Game
    seed: int
    routes: tuple[Route, ...] = ()

    @property
    def index(self) -> int:
        return self.game.start_level + len(self.routes)

    def simulate(self, tier: Tier) -> SimulatorStage:
        try:
            return SimulatorStage(self.game, self.seed, self.routes, tier)
        except PlannerError:
            if tier in (Tier.PLAIN, Tier.REPLAY):
                raise
            return self.simulate(Tier.PLAIN)


class FreshPlay:
    """Uses no snapshot and no fast class, and lets the game's exceptions through."""

    def __init__(self, entry: EnteredLevel) -> None:
        self.game = instantiate(entry.game, entry.seed)
        for action in chain([RESET], *entry.routes):
            self.step(action)

    @property
    def lost(self) -> bool:
        return self.game._state is GameState.GAME_OVER

    def step(self, action: Action) -> None:
        data = {"x": action.x, "y": action.y} if action.id == CLICK else {}
        with environment("ONLY_RESET_LEVELS", "false"):
            self.game.perform_action(ActionInput(id=GAME_ACTIONS[action.id], data=data), raw=True)
