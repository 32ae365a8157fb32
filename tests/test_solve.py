"""`solve` from the outside: results, resuming and bad input."""

import json
import re

import pytest
import unruly

import planner
from planner import Access, PlannerError, Settings, Stop
from planner.actions import Action
from planner.findings import Clear
from planner.results.solution import Level, Solution, load_clears, save_solution
from planner.results.verify import verify
from planner.runs.folder import claim
from planner.runs.ledger import Ledger
from planner.runs.messages import Assignment, Verified
from planner.runs.worker import Worker

LEFT, RIGHT = Action(3), Action(4)
QUICK = Settings(seconds=None, steps=2000)


def solution_for(game, *routes, **fields):
    return Solution.blank(game, levels=[Level(actions=route) for route in routes], **fields)


def test_solves_offline_and_quietly_whatever_the_environment_says(
    cli, write_game, games_dir, tmp_path
):
    write_game(on_step=unruly.PRINTS)
    (tmp_path / ".env").write_text("OPERATION_MODE=competition\nONLY_RESET_LEVELS=true\n")
    stray = {"OPERATION_MODE": "competition", "ONLY_RESET_LEVELS": "true"}
    done = cli("solve", "WALK", "--games-dir", games_dir, "--out", "my run", env=stray)
    assert re.search(r"walk-v1 +3/3 +9 +9 +human +1.00", done.stdout)
    assert "planner report 'my run' --out" in done.stdout
    assert "chatter" not in done.stdout + done.stderr

    path = tmp_path / "my run/walk-v1/solution.json"
    saved = json.loads(path.read_text())
    assert (saved["format"], saved["access"], saved["stop"]) == (1, "engine", "won")
    assert [level["actions"] for level in saved["levels"]] == [[{"id": 4}] * n for n in (2, 3, 4)]
    assert saved["scorecard"]["score"] == pytest.approx((115 + 2 * 100 + 3 * 25) / 6)
    assert load_clears(path, planner.load_solution(path))[2].graph.route


def test_bad_games_get_a_line_each_and_the_others_go_on(cli, write_game, games_dir, tmp_path):
    write_game()
    write_game("typo-v1", source="def broken(:")
    write_game("quit-v1", source="raise SystemExit(1)")
    write_game("gone-v1").source.unlink()
    write_game("meta-v1").source.with_name("metadata.json").write_text("{")
    write_game("torn-v1")
    torn = tmp_path / "run/torn-v1/solution.json"
    torn.parent.mkdir(parents=True)
    torn.write_text('{"levels": [')

    done = cli("solve", "--games-dir", games_dir, "--out", "run", "--jobs", 1, code=1)
    lines = [line for line in done.stderr.splitlines() if line.startswith("planner: ")]
    causes = ["metadata.json is not", "cannot read", "SystemExit", "solution.json is not", "Syntax"]
    assert all(cause in line for cause, line in zip(causes, lines, strict=True))
    assert "3 of 3 levels" in done.stdout
    assert torn.read_text() == '{"levels": ['


def test_a_won_game_stays_won_on_any_budget(write_game, games_dir, tmp_path):
    write_game()
    (first,), (again,) = (
        planner.solve(out=tmp_path, games_dir=games_dir, settings=Settings(steps=steps)).solutions
        for steps in (500, 1)
    )
    assert (again.stop, again.routes) == (Stop.WON, first.routes)


def test_resume_keeps_what_replays_and_sets_aside_what_does_not(write_game, games_dir, tmp_path):
    detour = [RIGHT, LEFT, RIGHT, RIGHT]
    save_solution(tmp_path, solution_for(write_game("good-v1"), [RIGHT] * 2))
    wrong = save_solution(tmp_path, solution_for(write_game("half-v1"), detour, [LEFT]))
    edited = save_solution(tmp_path, solution_for(write_game("edit-v1"), [RIGHT] * 2))
    write_game("edit-v1", on_step="move = -move")
    before = wrong.read_text(), edited.read_text()

    run = planner.solve(out=tmp_path, games_dir=games_dir, settings=QUICK, jobs=1)
    good, half = run.solutions
    assert (len(good.levels), len(half.levels)) == (3, 3)
    assert good.levels[0].cost.steps == 0
    assert "level 2 did not replay" in half.notes[0]
    assert (wrong.with_name("rejected-1.json").read_text(), edited.read_text()) == before
    assert ["version mismatch" in line for line in run.problems] == [True]


def test_a_worse_solution_never_replaces_a_better_one(write_game, tmp_path):
    game = write_game()
    ledger = Ledger(tmp_path, game, Settings(Access.FRAMES))
    short, long = [RIGHT] * 2, [RIGHT, LEFT, RIGHT, RIGHT]
    for routes, kept in [([long], [4]), ([short], [2]), ([long], [2]), ([], [2])]:
        ledger.hear(Verified(verify(game, solution_for(game, *routes)).solution, ()))
        assert list(map(len, planner.load_solution(ledger.path).routes)) == kept


def test_only_levels_that_replay_are_reported(write_game):
    game, sent = write_game(), []
    worker = Worker(Assignment(game, QUICK, solution_for(game)), sent.append)
    worker.cleared([Clear((RIGHT, RIGHT)), Clear((RIGHT,))])
    assert sent[-1].solution.routes == [(RIGHT, RIGHT)]
    assert sent[-1].solution.scorecard.level_actions[0] == 2


def test_a_game_that_does_not_repeat_is_reported_as_such(write_game, games_dir, tmp_path):
    write_game(
        on_step="""
        if not hasattr(self, "colour"):
            self.colour = __import__("os").urandom(8)
            goal.pixels = __import__("numpy").array([[byte % 16] for byte in self.colour])
        """
    )
    (solution,) = planner.solve(out=tmp_path, games_dir=games_dir, settings=QUICK).solutions
    print(solution)
    assert solution.stop is Stop.NOT_REPEATABLE


def test_record_keeps_the_exploration(cli, write_game, games_dir, tmp_path):
    write_game()
    cli("solve", "--games-dir", games_dir, "--access", "api", "--record")
    recordings = (tmp_path / "runs/api/walk-v1").rglob("*.jsonl")
    rows = [json.loads(line) for file in recordings for line in file.read_text().splitlines()]
    assert "ACTION3" in {row["data"]["action_input"]["id"] for row in rows}


def test_access_is_never_mixed(write_game, games_dir, tmp_path):
    save_solution(tmp_path, solution_for(write_game("else-v1"), access=Access.ENGINE))
    write_game()
    with pytest.raises(PlannerError, match="results of engine access"):
        planner.solve(["walk"], out=tmp_path, games_dir=games_dir, settings=Settings("frames"))


def test_engine_is_the_default_and_a_resumed_folder_keeps_its_access(cli, write_game, games_dir):
    write_game()
    quick = "--games-dir", games_dir, "--steps", 500
    first = cli("solve", *quick).stdout
    assert "Access: engine" in first and "runs/engine" in first and "Resuming" not in first
    cli("solve", *quick, "--access", "frames", "--out", "old")
    again = cli("solve", *quick, "--out", "old", "--seed", 1).stdout
    assert "Resuming old, which has frames access and holds 3 levels." in again
    assert "Access: frames" in again and "--seeds N keeps seeds apart" in again


def test_each_seed_is_a_sample_in_a_folder_of_its_own(cli, write_game, games_dir, tmp_path):
    write_game()
    quick = "--games-dir", games_dir, "--steps", 500
    assert "3.0 ± 0.0" in cli("solve", *quick, "--seed", 4, "--seeds", 2).stdout
    files = sorted((out := tmp_path / "runs/engine-seeds").glob("seed-*/walk-v1/solution.json"))
    assert [planner.load_solution(file).budget.seed for file in files] == [4, 5]
    assert "holds several seeds" in cli("solve", *quick, "--out", out, code=1).stderr
    refusal = cli("solve", *quick, "--out", out / "seed-4", "--seeds", 2, code=1).stderr
    assert "holds a single run" in refusal


def test_a_second_run_into_one_folder_is_refused(tmp_path):
    with claim(tmp_path, Access.FRAMES), pytest.raises(PlannerError, match="another run"):
        planner.solve(out=tmp_path)


def test_an_unwritable_folder_is_refused_before_any_work(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(PlannerError, match=r"cannot write to .*Not a directory"):
        planner.solve(out=tmp_path / "file/run")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"seconds": 0}, "--seconds"),
        ({"seconds": float("nan")}, "--seconds"),
        ({"access": "all"}, "--access"),
        ({"steps": -1}, "--steps"),
        ({"memory_mb": 0}, "--memory"),
        ({"record": "here"}, "--access api"),
        ({"without": {"sharing of work"}}, "--without takes"),
    ],
)
def test_senseless_settings_are_refused(tmp_path, settings, cause):
    with pytest.raises(PlannerError, match=cause):
        planner.solve(out=tmp_path, settings=Settings(**settings))


def test_an_unknown_game_gets_the_nearest_names(write_game, games_dir, tmp_path):
    write_game()
    run = planner.solve(["wlak"], out=tmp_path / "run", games_dir=games_dir)
    assert run.problems[0].endswith("nearest: walk")
    assert not (tmp_path / "run").exists()
