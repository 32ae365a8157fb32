"""Run folders made from known routes, so that tests of the outputs need no search."""

from pars import PAR_ROUTES, keys

from planner.actions import RESET, Action
from planner.findings import Access, Clear, Cost, GraphExcerpt, Stop
from planner.results.solution import Kind, Level, Solution, save_solution
from planner.results.verify import verify
from planner.worlds.catalog.lookup import find_game

BOTTOM_ROW = tuple(range(63 * 64, 64 * 64))


def comb(route):
    """A graph of the route, with a deadly dead end off each state before the last."""
    n = len(route)
    edges = [(i, action, i + 1) for i, action in enumerate(route)]
    edges += [(i, Action(5), n + 1 + i) for i in range(n)]
    return GraphExcerpt(
        depths=(*range(n + 1), *range(1, n + 1)),
        kinds=("playing",) * n + ("cleared",) + ("dead",) * n,
        edges=tuple(edges),
        route=tuple(range(n + 1)),
    )


def save_run(run, game, routes, sidecar=True, **fields):
    levels = [Level(actions=route) for route in routes]
    verdict = verify(game, Solution.blank(game, levels=levels, **fields))
    assert verdict.fault is None
    cost, candidates = Cost(steps=90, states=40), (Action(6, 5, 5), Action(6, 50, 9))
    clears = [Clear(route, cost, BOTTOM_ROW, candidates, comb(route)) for route in routes]
    return save_solution(run, verdict.solution, clears if sidecar else ())


def save_par(run, name, levels=None, **fields):
    return save_run(run, find_game(name), PAR_ROUTES[name][:levels], **fields)


def save_first_contact(run, idle=1):
    """Floe: a death and a reset before level 1 is cleared, then `idle` moves on level 2."""
    route = (*keys("D"), RESET, *PAR_ROUTES["floe-v1"][0])
    return save_run(
        run,
        find_game("floe"),
        [route],
        sidecar=False,
        unfinished=(keys("RL") * idle)[:idle],
        kind=Kind.FIRST_CONTACT,
        access=Access.API,
        stop=Stop.OUT_OF_STEPS,
    )
