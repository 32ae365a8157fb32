"""One play of the unmodified game, which goes on from level to level as routes are found."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain

from planner.actions import Route, Status
from planner.worlds.catalog.source import Game
from planner.worlds.generators import load_generators, save_generators
from planner.worlds.simulator.traits import uses_global_random
from planner.worlds.toolkit import LocalSession


class Reference:
    def __init__(self, game: Game, seed: int) -> None:
        self._game, self._seed = game, seed
        self._session: LocalSession | None = None
        self._played: list[Route] = []
        self._generators: bytes | None = None
        """As the play left them, if the game draws from the global ones."""

    def after(self, routes: Sequence[Route]) -> LocalSession:
        """Whoever takes the session may read its game, and must not play it."""
        with self._on_the_way_to(routes) as session:
            for action in chain(*routes[len(self._played) :]):
                session.step(action)
        self._played = list(routes)
        return session

    def count_held(self, routes: Sequence[Route]) -> int:
        """How many routes in a row clear their level with their last action, and not before."""
        with self._on_the_way_to(routes) as session:
            for route in routes[len(self._played) :]:
                if not _clears(session, route):
                    self._session = None
                    break
                self._played.append(route)
        return len(self._played)

    @contextmanager
    def _on_the_way_to(self, routes: Sequence[Route]) -> Iterator[LocalSession]:
        if not self._session or self._played != list(routes[: len(self._played)]):
            self._session, self._played = LocalSession(self._game, self._seed), []
        elif self._generators:  # Others may have drawn from them since.
            load_generators(self._generators)
        yield self._session
        self._generators = save_generators() if uses_global_random(self._game) else None


def _clears(session: LocalSession, route: Route) -> bool:
    before = session.last.levels
    for action in route:
        if session.last.levels != before or session.last.status is not Status.PLAYING:
            return False
        session.step(action)
    return session.last.levels > before and session.last.status not in (Status.DEAD, Status.RAISED)
