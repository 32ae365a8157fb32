"""List the levels that a run has proven shortest, and hold each bound against a known route.

python experiments/proven_levels.py RUN GAMES_DIR ROUTES_DIR
"""

import sys
from pathlib import Path

from route_files import read_routes

from planner import load_solution
from planner.worlds.catalog.lookup import open_catalog

run, games_dir, routes_dir = map(Path, sys.argv[1:])
catalog, proven, above = open_catalog(games_dir), 0, 0
for solution in map(load_solution, sorted(run.glob("*/solution.json"))):
    known = read_routes(routes_dir, catalog.find(solution.game_id))
    shortest = [number for number, v in enumerate(solution.levels, 1) if v.is_shortest]
    pairs = zip(solution.levels, known, strict=False)
    proven += len(shortest)
    above += sum((level.lower_bound or 0) > len(route) for level, route in pairs)
    print(f"{solution.game_id}: {', '.join(map(str, shortest)) or 'none'}")
print(f"{proven} levels proven shortest, and {above} bounds above a known route")
sys.exit(bool(above))
