"""Fits the weights in the table of searches, and tests them on games that were left out.

    python experiments/fit_weights.py OUT.jsonl GAMES ROUTES [GAMES ROUTES ...]

Each search runs alone on each level that is not cleared at once, and its work is kept in OUT. With
a share s of the work, a search that took w clears the level after w / s. The shares grow in small
steps, each going to the search that lowers the geometric mean of that the most, as in Fast Downward
Stone Soup. Levels are entered by known routes, as in run.py. Every third game is left out at first.
"""

import argparse
import json
import multiprocessing
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from route_files import read_routes

from planner import Access, Settings, list_games
from planner.explore.context import GameContext
from planner.explore.level import LevelSearch
from planner.explore.meter import Meter
from planner.explore.searches import table
from planner.explore.searches.lineup import Lineup
from planner.runs.attempt import collect_rarely, open_world, warm_up

EASY = 30_000
"""The work that all searches get together. The game's memory has been studied by then."""
STEP_PRICE = 0.5
"""What a step costs beyond its time, since some budgets count steps."""
UNCLEARED = 60
"""A level that stands counts as this many times the work that a search was given."""
INCREMENTS, PRIOR = 40, 0.3
ROLES = table.CHECK, table.BESIDE, table.CHANGES, table.ORDER, table.ERRANDS


def race(order) -> dict:
    """The work of each search that is not known yet, or None where it did not clear the level."""
    game, before, work, seed, known = order
    collect_rarely()
    settings, meter = Settings(Access.ENGINE, seed=seed), Meter()
    stage, context = open_world(game, settings).enter(before), GameContext(settings, meter)
    search, works = LevelSearch(stage, context), {}
    is_hard = not search.work(EASY) and search.lineup.signals.win_check
    meter.budget.step_price = STEP_PRICE
    for style in {entry.style for entry in search.lineup.alternation.entries} if is_hard else ():
        if style.startswith(tuple(role.name for role in ROLES)) and style not in known:
            graph, began = context.new_graph(stage, search.graph.lens), meter.work
            entries = Lineup(graph, context, Counter(), False).alternation.entries
            next(entry for entry in entries if entry.style == style).search.run(work)
            works[style] = meter.work - began if graph.route else None
            graph.close()
    return {"game": game.id, "level": len(before) + 1, "seed": seed, "works": works}


def orders(args, known):
    for games, routes in zip(args.folders[::2], args.folders[1::2], strict=True):
        for game in list_games(games):
            name = game.id.split("-")[0]
            found = read_routes(routes, game) if (routes / f"{name}.json").exists() else []
            for index in range(min(len(found) + 1, len(game.baselines))):
                done = known.get((game.id, index + 1, args.seed))
                if done != {} and (not args.only or f"{name}:{index + 1}" in args.only):
                    yield game, found[:index], args.work, args.seed, done or {}


def read(out: Path) -> dict[tuple, dict]:
    known = defaultdict(dict)
    for row in map(json.loads, out.read_text().splitlines() if out.exists() else ()):
        known[row["game"], row["level"], row["seed"]] |= row["works"]
    return dict(known)


def loss(works: np.ndarray, offered: np.ndarray, weights: np.ndarray, most: float) -> float:
    """A search that a level lacks the facts for leaves its share to the others."""
    shared = (works / weights).min(axis=1) * (offered @ weights)
    return float(np.exp(np.log(shared.clip(EASY, most)).mean()))


def fit(works: np.ndarray, offered: np.ndarray, most: float) -> np.ndarray:
    """Each search begins with a little, since its luck on these levels says little about others."""
    weights, steps = np.full(works.shape[1], PRIOR), np.eye(works.shape[1])
    steps = steps[np.isfinite(works).any(axis=0)]
    for _ in range(INCREMENTS):
        weights += min(steps, key=lambda step: loss(works, offered, weights + step, most))
    return weights


def report(known: dict[tuple, dict], most: float) -> None:
    present = {
        row.style(r): w for row in table.SEARCHES for r in ROLES if (w := row.weights.get(r))
    }
    styles = list(present)
    levels = {key: works for key, works in known.items() if works}
    works = np.array([[each.get(s) or np.inf for s in styles] for each in levels.values()])
    offered = np.array([[s in each for s in styles] for each in levels.values()])
    is_left_out = np.isin([key[0] for key in levels], sorted({key[0] for key in levels})[::3])
    old = np.array([present[style] for style in styles])
    trial = fit(works[~is_left_out], offered[~is_left_out], most)
    for name, weights in ("the table's", old), ("fitted", trial):
        mean = loss(works[is_left_out], offered[is_left_out], weights, most)
        print(f"{mean:,.0f} work a level left out ({is_left_out.sum()}), with {name} weights")
    fitted, cleared = fit(works, offered, most), np.isfinite(works).sum(axis=0)
    print("weight  fitted on all  levels alone  search")
    for row in zip(old, fitted * old.sum() / fitted.sum(), cleared, styles, strict=True):
        print("{:6.2f} {:14.2f} {:13}  {}".format(*row))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("folders", type=Path, nargs="*", help="of games, then of their routes")
    parser.add_argument("--only", nargs="*", default=[], help="levels, such as ls20:7")
    parser.add_argument("--work", type=float, default=60_000, help="for each search on a level")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    warm_up()
    due = list(orders(args, read(args.out)))
    with multiprocessing.get_context("fork").Pool(args.jobs, maxtasksperchild=1) as pool:
        for row in pool.imap_unordered(race, due):
            with args.out.open("a") as out:
                print(json.dumps(row), file=out)
    report(read(args.out), UNCLEARED * args.work)


if __name__ == "__main__":
    main()
