from pars import PAR_ROUTES, keys

from planner.actions import RESET
from planner.results.exports.footage import film
from planner.results.solution import Level, Solution
from planner.results.verify import verify
from planner.results.waste import Waste, waste_in
from planner.worlds.catalog.lookup import find_game

LETTERS = {Waste.NONE: ".", Waste.NO_EFFECT: "n", Waste.LOOP: "o", Waste.FAILED_ATTEMPT: "f"}


def marks(name, routes, unfinished=()):
    game, levels = find_game(name), [Level(actions=route) for route in routes]
    verdict = verify(game, Solution.blank(game, levels=levels, unfinished=unfinished))
    assert verdict.fault is None
    takes = film(game, verdict.solution)
    return ["".join(LETTERS[mark] for mark in waste_in(take)) for take in takes]


def test_shortest_routes_waste_nothing():
    for name, routes in PAR_ROUTES.items():
        assert marks(name, routes) == ["." * len(route) for route in routes]


def test_bumps_and_loops_are_seen_through_the_step_bar():
    assert marks("maze", [keys("URRULL" + "RRDDRRUU")]) == ["noonoo........", ""]


def test_an_attempt_fails_by_a_death_or_a_reset():
    route = (*keys("D"), RESET, *PAR_ROUTES["floe-v1"][0])
    assert marks("floe", [route])[0] == "ff..."
    assert marks("maze", [], (*keys("RURD"), RESET, *keys("RR"))) == ["fnfff.."]
