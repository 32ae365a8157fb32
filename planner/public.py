"""The names that `import planner` gives."""

from planner.actions import Action, Observation, Status
from planner.checking.games import GameCheck, check
from planner.engine.analysis.advice import Certainty
from planner.errors import PlannerError
from planner.findings import Access, Cost, Settings, Stop
from planner.learning.dataset import dataset
from planner.learning.training_set import TrainingSet, load_dataset
from planner.results.analysis import Analysis, analyse
from planner.results.compare import Comparison, compare
from planner.results.difference import Difference, compare_runs
from planner.results.efficiency import Efficiency, waste
from planner.results.exports import Written, export
from planner.results.replay import Replay, replay
from planner.results.report import report
from planner.results.solution import Solution, load_solution
from planner.results.summary import Summary, summary
from planner.results.summary_figure import write_figure
from planner.results.summary_layout import lay_out_summary
from planner.runs.batch import Run, Watcher, shorten, solve
from planner.runs.importing import import_recordings
from planner.runs.merging import merge
from planner.runs.play_batch import play
from planner.runs.simulator import Simulator
from planner.runs.state_graph import state_graph
from planner.worlds.catalog.lookup import list_games
from planner.worlds.catalog.source import Game

__all__ = [
    "Access",
    "Action",
    "Analysis",
    "Certainty",
    "Comparison",
    "Cost",
    "Difference",
    "Efficiency",
    "Game",
    "GameCheck",
    "Observation",
    "PlannerError",
    "Replay",
    "Run",
    "Settings",
    "Simulator",
    "Solution",
    "Status",
    "Stop",
    "Summary",
    "TrainingSet",
    "Watcher",
    "Written",
    "analyse",
    "check",
    "compare",
    "compare_runs",
    "dataset",
    "export",
    "import_recordings",
    "lay_out_summary",
    "list_games",
    "load_dataset",
    "load_solution",
    "merge",
    "play",
    "replay",
    "report",
    "shorten",
    "solve",
    "state_graph",
    "summary",
    "waste",
    "write_figure",
]
