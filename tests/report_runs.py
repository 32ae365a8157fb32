"""Run folders with what only the report shows: a best state, intents and imported plays."""

from dataclasses import replace

from par_runs import BOTTOM_ROW, comb, save_first_contact, save_par, save_run
from pars import PAR_ROUTES, keys

from planner.actions import RESET, Action
from planner.findings import Access, Clear, Cost, Stop, Unsolved
from planner.results.solution import Kind, load_solution, save_solution, save_unsolved
from planner.worlds.catalog.lookup import find_game

BEST_ROUTE = PAR_ROUTES["maze-v1"][3][:6]


def save_stuck_maze(run, route=BEST_ROUTE, depth=None, **found):
    """Three levels cleared, and a best state in the fourth. `found` changes what it holds."""
    path = save_par(run, "maze-v1", levels=3, stop=Stop.OUT_OF_TIME, detail="812 states, depth 19")
    cost, parts = Cost(steps=4321, states=812, seconds=2), ("has <b>key</b>", "at the flag")
    best = Clear(route, cost, BOTTOM_ROW, (Action(6, 5, 5),), comb(route), ("walker.x",), parts)
    save_unsolved(
        run, load_solution(path), Unsolved(replace(best, **found), parts[1:], depth=depth)
    )
    return path


def save_lost_route(run, kept):
    """Maze's first level, with a graph that holds only `kept` of the route's 8 actions."""
    route = PAR_ROUTES["maze-v1"][0]
    graph = replace(comb(route[:kept]), kinds=("playing",) * (kept + 1) + ("dead",) * kept)
    solution = load_solution(save_par(run, "maze-v1", levels=1))
    return save_solution(run, solution, [Clear(route, Cost(steps=90, states=40), graph=graph)])


def save_imported(run):
    """Two plays of maze's first level: at par, and after a bump, a loop and a reset."""
    par = PAR_ROUTES["maze-v1"][0]
    wasteful = (*keys("UDUD"), RESET, *par)
    for play, route in enumerate([par, wasteful], 1):
        about = {"kind": Kind.IMPORTED, "access": Access.API, "play": play}
        save_run(run, find_game("maze"), [route], sidecar=False, **about)


def save_floe_with_intents(run):
    floe = load_solution(save_first_contact(run))
    intents = ["explore"] * 2 + ["plan: the fish"] * 3 + ["explore"]
    return save_solution(run, floe.but(intents=intents))
