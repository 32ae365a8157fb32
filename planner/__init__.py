"""A search and planning agent for ARC-AGI-3."""

from planner.actions import Action
from planner.errors import PlannerError
from planner.findings import Access, Cost, Settings, Stop
from planner.results.compare import Comparison, compare
from planner.results.difference import Difference, compare_runs
from planner.results.exports import Written, export
from planner.results.replay import Replay, replay
from planner.results.report import report
from planner.results.solution import Solution, load_solution
from planner.runs.batch import Run, Watcher, solve
from planner.runs.check import GameCheck, check
from planner.worlds.catalog.lookup import list_games
from planner.worlds.catalog.source import Game

__all__ = [
    "Access",
    "Action",
    "Comparison",
    "Cost",
    "Difference",
    "Game",
    "GameCheck",
    "PlannerError",
    "Replay",
    "Run",
    "Settings",
    "Solution",
    "Stop",
    "Watcher",
    "Written",
    "check",
    "compare",
    "compare_runs",
    "export",
    "list_games",
    "load_solution",
    "replay",
    "report",
    "solve",
]
