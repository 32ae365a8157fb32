"""`--scheduler`, on a real scheduler and two workers."""

import shutil
from dataclasses import replace
from threading import Lock

import pytest
import unruly
from unruly import alive, wait_until

import planner
from planner import Settings, Stop
from planner.version import VERSION
from planner.worlds.catalog.files import bundle
from planner.worlds.simulator.compiled import build_game

pytest.importorskip("distributed")
from dask_cluster import dask_cluster

STEPS = Settings(seconds=None, steps=1200)


@pytest.fixture(scope="module")
def cluster():
    with dask_cluster() as started:
        yield started


def descendants(workers):
    return [child for w in filter(alive, workers) for child in w.children(recursive=True)]


def test_a_killed_worker_changes_no_solution(cluster, write_game, games_dir, tmp_path):
    address, workers = cluster
    for game_id in ("aaaa-v1", "bbbb-v1"):
        write_game(game_id, on_step=unruly.IS_ENDLESS)
    local = planner.solve(out=tmp_path / "local", games_dir=games_dir, settings=STEPS, jobs=2)
    orphans, once = [], Lock()

    class Saboteur(planner.Watcher):
        def update(self, solution, spent):
            if solution.levels and once.acquire(blocking=False):
                victim = next(worker for worker in workers if worker.children())
                orphans.extend(descendants([victim]))
                shutil.rmtree(games_dir)  # The game that starts again cannot come from this disk.
                victim.kill()

    options = {"settings": STEPS, "scheduler": address, "watcher": Saboteur()}
    remote = planner.solve(out=tmp_path / "dask", games_dir=games_dir, **options)
    assert orphans
    for here, there in zip(local.solutions, remote.solutions, strict=True):
        assert (there.routes, there.stop) == (here.routes, Stop.OUT_OF_STEPS)
        assert there.cost.steps == here.cost.steps
    wait_until(lambda: not any(map(alive, orphans)), seconds=20)


def test_helpers_and_data_go_along_and_nothing_is_built_twice(cluster, write_game, tmp_path):
    game = write_game(on_step="import rules, far; move *= rules.STRIDE * far.ONE")
    game.source.write_text("import rules\n" + game.source.read_text())
    game.source.with_name("stride.txt").write_text("1")
    game.source.with_name("rules.py").write_text(
        "import pathlib\nSTRIDE = int(pathlib.Path(__file__).with_name('stride.txt').read_text())"
    )
    (tmp_path / "far.py").write_text("ONE = 1")
    options = {"games_dir": game.source.parent, "settings": STEPS}
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        built = build_game(game).path
        [there] = planner.solve(out=tmp_path / "dask", scheduler=cluster[0], **options).solutions
        for path, data in (files := bundle(game)).items():
            (tmp_path / "copy" / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "copy" / path).write_bytes(data)
    assert (there.stop, there.notes) == (Stop.WON, ())
    assert build_game(replace(game, source=tmp_path / "copy" / next(iter(files)))).path == built


def test_work_on_the_cluster_ends_with_the_command(cluster, write_game, games_dir, tmp_path):
    address, workers = cluster
    write_game(on_step=unruly.IS_ENDLESS)

    class Impatient(planner.Watcher):
        def update(self, solution, spent):
            if solution.levels:
                raise KeyboardInterrupt

    options = {"settings": Settings(seconds=600), "scheduler": address, "watcher": Impatient()}
    assert planner.solve(out=tmp_path, games_dir=games_dir, **options).interrupted
    wait_until(lambda: not descendants(workers), seconds=30)


def test_a_worker_with_other_code_is_refused(cluster, write_game, games_dir, tmp_path, monkeypatch):
    write_game()
    monkeypatch.setattr("planner.runs.cluster.VERSION", "0.2.1")
    run = planner.solve(out=tmp_path, games_dir=games_dir, settings=STEPS, scheduler=cluster[0])
    assert run.problems == [f"a Dask worker has arc-planner {VERSION}, and this is 0.2.1"]


def test_no_scheduler_is_said_in_a_line(closed_url, monkeypatch, tmp_path):
    monkeypatch.setattr("planner.runs.cluster.CONNECT_SECONDS", 0.2)
    with pytest.raises(planner.PlannerError, match="no Dask scheduler at"):
        planner.solve(out=tmp_path, scheduler=closed_url.replace("http", "tcp"))
