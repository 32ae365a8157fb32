"""`--scheduler`, on a real scheduler and two workers."""

import shutil
from threading import Lock

import pytest
import unruly
from unruly import alive, wait_until

import planner
from planner import Settings, Stop
from planner.version import VERSION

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
