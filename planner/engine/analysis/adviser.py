"""Advice on any position of a game's levels: proved where that is possible, or else searched."""

from collections.abc import Sequence

from planner.actions import RESET, UNDO, Route
from planner.compiler.errors import Refusal
from planner.engine.analysis.advice import Advice, Certainty
from planner.engine.analysis.exact import ExactAdviser
from planner.engine.analysis.searched import search_ways
from planner.engine.insight.world import EngineWorld
from planner.worlds.catalog.source import Game


class Adviser:
    """It has engine access, and runs the game in the caller's process."""

    def __init__(self, game: Game, seed: int) -> None:
        self.world = EngineWorld(game, seed)
        self.notes: dict[str, None] = {}

    def advise(
        self,
        routes: Sequence[Route],
        positions: Sequence[Route],
        known: Sequence[Route],
        steps: int,
        likely: Sequence[Route] = (),
    ) -> list[Advice]:
        """On the level after `routes`. A position is the actions since its start.

        The `known` routes clear it, and the `likely` ones may. Half of `steps` go to proofs.
        """
        found = self._proved(routes, positions, steps // 2)
        wanted = [index for index, advice in enumerate(found) if not advice.is_proved]
        if wanted:
            searched = self._searched(
                routes, [positions[i] for i in wanted], [*known, *likely], steps // 2
            )
            for index, advice in zip(wanted, searched, strict=True):
                options = found[index], advice, *(_rest_of(r, positions[index]) for r in known)
                found[index] = min(options, key=lambda each: each.distance or float("inf"))
        return found

    def _proved(
        self, routes: Sequence[Route], positions: Sequence[Route], steps: int
    ) -> list[Advice]:
        assert self.world.prover
        try:
            self.world.prover.vouch(routes)
            return ExactAdviser(self.world.prover.game, routes).advise(positions, steps)
        except Refusal as refusal:
            self.notes[f"no proof is possible with {refusal}"] = None
            return [Advice()] * len(positions)

    def _searched(
        self,
        routes: Sequence[Route],
        positions: Sequence[Route],
        known: Sequence[Route],
        steps: int,
    ) -> list[Advice]:
        try:
            return search_ways(self.world.enter(routes), positions, known, steps)
        except Refusal as refusal:
            self.world.fall_back(len(routes), refusal)
            return self._searched(routes, positions, known, steps)


def _rest_of(route: Route, position: Route) -> Advice:
    rest = route[len(position) :]
    is_way = rest and route[: len(position)] == position and not {RESET, UNDO} & {*rest}
    return Advice(Certainty.UPPER_BOUND, rest, rest[:1]) if is_way else Advice()
