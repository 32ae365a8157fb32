"""Advice on any position of a game's levels: proved where that is possible, or else searched."""

from collections.abc import Callable, Sequence

from planner.actions import RESET, Route
from planner.compiler.errors import Refusal
from planner.engine.analysis.advice import Advice, Certainty
from planner.engine.analysis.exact import ExactAdviser
from planner.engine.analysis.searched import search_ways
from planner.engine.analysis.undo import undo_of
from planner.engine.insight.world import EngineWorld
from planner.worlds.catalog.source import Game
from planner.worlds.protocol import Stage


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
        undo = self.undo_in(routes, known)
        rests = [[_rest_of(route, each, undo) for route in known] for each in positions]
        found = self._proved(routes, positions, steps // 2, undo)
        if any(map(_is_refuted, found, rests)):
            self.notes["no proof is claimed, since a known play contradicts one"] = None
            found = [Advice()] * len(positions)
        if wanted := [index for index, advice in enumerate(found) if not advice.is_proved]:
            asked = [positions[index] for index in wanted]
            searched = self._on_stage(
                routes, lambda stage: search_ways(stage, asked, [*known, *likely], steps // 2, undo)
            )
            for index, advice in zip(wanted, searched, strict=True):
                options = found[index], advice, *rests[index]
                found[index] = min(options, key=lambda each: each.distance or float("inf"))
        return found

    def undo_in(self, routes: Sequence[Route], known: Sequence[Route] = ()) -> Route:
        """ACTION7, if it is undo in the level after `routes`, or else nothing."""
        return self._on_stage(routes, lambda stage: undo_of(stage, known))

    def _proved(
        self, routes: Sequence[Route], positions: Sequence[Route], steps: int, undo: Route
    ) -> list[Advice]:
        prover = self.world.prover
        assert prover
        try:
            prover.vouch(routes)
            return prover.attempt(
                lambda game: ExactAdviser(game, routes, undo).advise(positions, steps)
            )
        except Refusal as refusal:
            self.notes[f"no proof is possible with {refusal}"] = None
            return [Advice()] * len(positions)

    def _on_stage[T](self, routes: Sequence[Route], work: Callable[[Stage], T]) -> T:
        try:
            return work(self.world.enter(routes))
        except Refusal as refusal:
            self.world.fall_back(len(routes), refusal)
            return self._on_stage(routes, work)


def _rest_of(route: Route, position: Route, undo: Route) -> Advice:
    rest = route[len(position) :]
    is_way = rest and route[: len(position)] == position and not {RESET, *undo} & {*rest}
    return Advice(Certainty.UPPER_BOUND, rest, rest[:1]) if is_way else Advice()


def _is_refuted(advice: Advice, played: Sequence[Advice]) -> bool:
    least = advice.distance or float("inf")
    return advice.is_proved and any(0 < len(each.way) < least for each in played)
