"""Run folders of the bundled games, as each released commit wrote them."""

import shutil
from pathlib import Path

import pytest

import planner
from planner.results.exports import ExportFormat

RUNS = Path(__file__).with_name("released_runs")


@pytest.fixture(params=["5b45cb6", "78449e6", "c971d23"])
def run(tmp_path, request):
    return shutil.copytree(RUNS / request.param, tmp_path / "run")


def test_it_replays_with_the_stored_scores(run):
    replays = planner.replay(run)
    assert [replay.fault for replay in replays] == [None] * 5
    for replay in replays:
        assert replay.solution.scorecard == planner.load_solution(replay.file).scorecard


def test_it_reports(run, tmp_path):
    assert planner.report(run, tmp_path / "report.html").problems == []


@pytest.mark.parametrize("format", list(ExportFormat))
def test_it_exports(run, tmp_path, format):
    written = planner.export(run, format, tmp_path / "out")
    assert (written.problems, len(written.files) >= (1 if format in ("csv", "json") else 4)) == (
        [],
        True,
    )


def test_it_resumes(run, tmp_path):
    before = shutil.copytree(run, tmp_path / "before")
    settings = planner.Settings(seconds=None, steps=1000)
    assert planner.solve(out=run, settings=settings, jobs=1).problems == []
    changes = {level.change for level in planner.compare_runs(before, run).changes}
    assert planner.compare(run).totals[0].access == planner.compare(before).totals[0].access
    assert "gained" in changes and not changes & {"lost", "longer"}
    assert not list(run.glob("*/rejected*"))


def test_a_first_contact_play_replays_with_its_stored_score():
    [replay] = planner.replay(RUNS / "c971d23-play")
    assert replay.fault is None
    assert replay.solution.scorecard == planner.load_solution(replay.file).scorecard
