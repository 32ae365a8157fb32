"""Opens proofs about one game, once it is known that any can hold."""

from collections.abc import Callable, Sequence
from itertools import chain

from planner.actions import Route
from planner.compiler.errors import Refusal
from planner.compiler.toolchain import cached, digest_of
from planner.engine.proofs.bounds import LowerBound
from planner.engine.proofs.game import ExactGame
from planner.engine.proofs.loading import doubt_about_loading
from planner.engine.proofs.space import Question
from planner.version import VERSION
from planner.worlds.catalog.files import files_of
from planner.worlds.catalog.source import Game
from planner.worlds.simulator.world import SnapshotWorld


class Prover:
    """Making one loads the game several times, which may take seconds."""

    def __init__(self, world: SnapshotWorld) -> None:
        self._world = world
        self._game: ExactGame | None = None
        with world.own_generators():
            self._doubt = _doubt(world.game, world.seed) if world.program else ""

    def prove(self, routes: Sequence[Route], known: Route) -> LowerBound:
        self.vouch(routes)
        return self.attempt(lambda game: LowerBound(game, Question(routes), known))

    @property
    def game(self) -> ExactGame:
        if self._doubt or not (program := self._world.program):
            raise Refusal(self._doubt or self._interpreted())
        if not self._game or self._game.program is not program:
            self._game = ExactGame(self._world, program)
        return self._game

    def attempt[T](self, work: Callable[[ExactGame], T]) -> T:
        """It begins again whenever a step reaches a library that was not compiled yet."""
        while True:
            game = self.game
            try:
                return work(game)
            except Refusal as refusal:
                if not self._world.compile_more(refusal):
                    raise

    def vouch(self, routes: Sequence[Route]) -> None:
        """Raises `Refusal` unless compiled code has matched the unmodified game in a self-check."""
        if not self._world.matches_compiled(routes):
            raise Refusal(self._interpreted())

    def _interpreted(self) -> str:
        causes = [f" ({note})" for note in self._world.notes[-1:]]
        return "".join(["a game that compiled code does not play exactly", *causes])


def _doubt(game: Game, seed: int) -> str:
    texts = [path.read_bytes() for path in chain(*files_of(game))]
    about = VERSION, game.id, game.class_name, str(game.start_level), str(seed)
    name = f"{digest_of(*about, *texts)}.loading"
    found = cached(name, lambda path: path.write_text(doubt_about_loading(game, seed) or ""))
    return found.read_text()
