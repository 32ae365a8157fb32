"""Ways to run the search in the test's own process."""

from dataclasses import replace

from planner.explore.context import GameContext
from planner.explore.level import LevelSearch
from planner.explore.mechanisms import MECHANISMS
from planner.explore.meter import Meter
from planner.findings import Settings
from planner.runs.attempt import attempt, open_world
from planner.worlds.simulator.reference import Reference


class Heard:
    levels = ()

    def cleared(self, levels):
        self.levels = list(levels)

    def progress(self, level, cost):
        pass


def search(game, steps, *without, known=(), **settings):
    """The routes, which are checked on a fresh game, and the outcome."""
    heard, chosen = Heard(), Settings(seconds=None, steps=steps, without=frozenset(without))
    outcome = attempt(game, replace(chosen, **settings), known, heard)
    routes = [level.route for level in heard.levels]
    assert Reference(game, 0).count_held(routes) == len(routes)
    assert set(without) <= set(MECHANISMS)
    return routes, outcome


def first_level(game, **settings):
    """Its search, before any work."""
    chosen = Settings(**settings)
    meter = Meter(steps=chosen.steps)
    return LevelSearch(open_world(game, chosen).enter([]), GameContext(chosen, meter))
