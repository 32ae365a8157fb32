"""Recordings made by the toolkit's own recorder, imported."""

import json
import random
from pathlib import Path

import pytest
from accounts import assert_losses_add_up
from arc_agi import Arcade, OperationMode
from arcengine import GameAction
from pars import PAR_ROUTES, keys

import planner
from planner import Action, PlannerError
from planner.actions import RESET
from planner.results import json_entries, recording
from planner.worlds.catalog.lookup import BUNDLED

FLOE = PAR_ROUTES["floe-v1"]
CLUMSY = (*keys("DD"), RESET, *FLOE[0], Action(5), *FLOE[1], *keys("R"))
"""A death, a move that a dead game ignores, a reset, and later an action that is not on offer."""


@pytest.fixture
def record(tmp_path):
    """Play through the toolkit. Returns the recording, and the scorecard's plays."""

    def record(game, actions, **options):
        folder = tmp_path / "recordings"
        arcade = Arcade(
            operation_mode=OperationMode.OFFLINE,
            environments_dir=str(BUNDLED),
            recordings_dir=str(folder),
        )
        card = arcade.open_scorecard()
        env = arcade.make(game, scorecard_id=card, save_recording=True, **options)
        for action in actions:
            cell = {"x": action.x, "y": action.y} if action.id == 6 else {}
            env.step(GameAction.from_id(action.id), data=cell)
        [file] = (folder / card).iterdir()
        return file, arcade.get_scorecard(card).environments[0].runs

    return record


def imported(*files):
    out = Path(files[0]).with_suffix(".run")
    run = planner.import_recordings(files, out=out)
    assert run.problems == []
    assert [replay.fault for replay in planner.replay(out)] == [None] * len(run.solutions)
    assert_losses_add_up(planner.waste(out).levels)
    return run.solutions


def rewrite(file, change):
    events = [json.loads(line) for line in file.read_text().splitlines()]
    for event in events:
        change(event["data"])
    file.write_text("".join(json.dumps(event) + "\n" for event in events))


def figures(card):
    return card.score, card.actions, card.resets, tuple(card.level_actions)


def test_every_action_counts_as_on_the_scorecard(record):
    file, [card] = record("floe", CLUMSY)
    [play] = imported(file)
    assert (play.kind, play.cost.deaths, play.unfinished) == ("imported", 1, keys("R"))
    assert [level.cleared_at.steps for level in play.levels] == [5, 12]
    assert figures(play.scorecard) == figures(card)
    assert "not counted: 1 action after the game was over" in play.notes


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("over_http", [False, True])
def test_random_plays_get_the_toolkits_scores(record, seed, over_http):
    chance = random.Random(seed)
    pieces = [(RESET, *FLOE[0]), (*FLOE[0], RESET), keys("D"), keys("RL"), FLOE[1], keys("Z")]
    actions = [action for piece in chance.choices(pieces, k=12) for action in piece]
    file, cards = record("floe", actions)
    if over_http:
        rewrite(file, lambda data: data.update(full_reset=False))
    plays, cards = imported(file), [card for card in cards if card.actions]
    if over_http:  # Two resets in a row on level 1 cannot be told from one of a level.
        assert [len(p.levels) for p in plays if p.levels] == [
            card.levels_completed for card in cards if card.levels_completed
        ]
    else:
        assert [figures(play.scorecard) for play in plays] == list(map(figures, cards))


def test_stray_actions_after_a_win_are_no_second_sample(record):
    file, _ = record("floe", (*sum(FLOE, ()), RESET, *keys("RL")))
    assert len(imported(file)) == 2
    [total] = planner.compare(file.with_suffix(".run")).totals
    line = planner.summary(file.with_suffix(".run")).groups[0].overall
    assert (total.cleared, total.score) == (line.levels.mean, line.score.mean) == (4, 100)


def test_a_play_that_goes_on_where_the_replay_is_lost_is_not_stored(record, tmp_path):
    file, _ = record("floe", keys("RLRL"), include_frame_data=False)
    file.write_text(file.read_text().replace("ACTION4", "ACTION2", 1).replace("floe-v1", "floe-0"))
    run = planner.import_recordings(file, out=tmp_path / "run")
    assert not run.solutions and "not imported on floe-v1: line 2 (ACTION2)" in run.problems[0]


def test_stray_actions_do_not_stand_for_a_win_that_diverges(record, tmp_path):
    file, _ = record("floe", (*sum(FLOE, ()), RESET, *keys("RL")))
    rewrite(file, lambda d: d["levels_completed"] == 2 and d.update(frame=[[[3] * 64] * 64]))
    run = planner.import_recordings(file, out=tmp_path / "run")
    assert not run.solutions and "the replay holds for 1 level, up to line" in run.problems[0]


def test_idle_resets_of_a_competition_count_and_restart_nothing(record, monkeypatch):
    def actions():
        monkeypatch.setenv("ONLY_RESET_LEVELS", "true")
        yield from (RESET, *FLOE[0], RESET, RESET, *FLOE[1])

    file, [card] = record("floe", actions())
    [play] = imported(file)
    assert figures(play.scorecard) == figures(card)
    assert list(map(len, play.routes)) == [4, 8]


def test_a_human_recording_as_published_and_as_resaved(record):
    def as_human(data):
        data["action_input"]["id"] = GameAction.from_name(data["action_input"]["id"]).value
        data["action_input"]["data"]["game_id"] = data["game_id"]
        data["score"] = data.pop("levels_completed")

    file, _ = record("lamp", PAR_ROUTES["lamp-v1"][0])
    rewrite(file, as_human)
    text = file.read_text() + '\n{"timestamp": "2026-01-01T00:00:00", "data": {"won": 0}}\n'
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        file.write_text(text, encoding, newline="\r\n")
        assert [play.routes for play in imported(file)] == [PAR_ROUTES["lamp-v1"][:1]]


def test_a_recording_without_frames_and_with_a_cut_line(record):
    file, _ = record("floe", CLUMSY, include_frame_data=False)
    file.write_text(file.read_text()[:-30])
    [play] = imported(file)
    assert (len(play.levels), play.unfinished) == (2, ())
    assert "the last, is cut off" in play.notes[-1]


def test_plays_are_kept_apart_and_never_added_twice(record, cli, tmp_path):
    record("floe", FLOE[0])
    record("floe", (*FLOE[0], RESET, *FLOE[0], *FLOE[1]))
    cli("import", "recordings", "--out", "run")
    run = planner.import_recordings(tmp_path / "recordings", out=tmp_path / "run")
    names = ["floe-v1", "floe-v1.play-2", "floe-v1.play-3"]
    assert sorted(path.name for path in (tmp_path / "run").glob("f*")) == names
    assert sorted(play.name for play in run.solutions) == names
    written = planner.export(tmp_path / "run", "npz", tmp_path / "out")
    assert sorted(file.stem for file in written.files) == names
    assert planner.report(tmp_path / "run", tmp_path / "report.html").problems == []
    with pytest.raises(PlannerError, match="holds imported results"):
        planner.solve(["floe"], out=tmp_path / "run")


@pytest.mark.parametrize("format", ["recording", "playback"])
def test_our_exports_come_back_as_they_were(record, tmp_path, format):
    file, _ = record("floe", CLUMSY)
    [play] = imported(file)
    [again] = imported(*planner.export(file.with_suffix(".run"), format, tmp_path / "out").files)
    assert (again.routes, again.unfinished) == (play.routes, play.unfinished)
    assert again.scorecard == play.scorecard


def test_a_playback_that_begins_with_a_counted_reset_comes_back(record, tmp_path, monkeypatch):
    def actions():
        monkeypatch.setenv("ONLY_RESET_LEVELS", "true")
        yield from (RESET, *FLOE[0])

    file, _ = record("floe", actions())
    imported(file)
    [again] = imported(*planner.export(file.with_suffix(".run"), "playback", tmp_path / "o").files)
    assert again.routes == [(RESET, *FLOE[0])]


def test_an_export_has_the_lines_that_the_toolkit_writes(record, tmp_path):
    file, _ = record("lamp", PAR_ROUTES["lamp-v1"][0])
    imported(file)
    [ours] = planner.export(file.with_suffix(".run"), "recording", tmp_path / "out").files
    first, second = (
        [json.loads(line)["data"] | {"guid": ""} for line in each.read_text().splitlines()]
        for each in (file, ours)
    )
    assert first == second


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda data: data["action_input"].update(id=0), "logged as id 0"),
        (lambda data: data.update(game_id="flow-v1"), "no game 'flow'"),
        (lambda data: data.update(state="GAME_OVER"), "the game is still going, unlike"),
        (lambda data: data.update(frame=[[[3] * 64] * 64]), "line 1 (RESET): the game shows"),
        (lambda data: data.update(frame=[["x"]]), "line 1: the frame is no grid"),
        (
            lambda data: data.update(levels_completed=1),
            "line 1: it begins with 1 level already cleared",
        ),
        (lambda data: data["action_input"].update(id="JUMP"), "line 1: data.action_input.id"),
        (lambda data: data["action_input"].update(id=6, data={"x": 64}), "action_input.x: Input"),
        (lambda data: data["action_input"].update(id=6, data=None), "lacks the x and y"),
        (lambda data: data.update(frame=[[3] * 64]), "line 1: the frame is no grid"),
        (lambda data: data.pop("game_id"), "does not name their game: give --game"),
        (lambda data: data.clear(), "is no recording"),
    ],
)
def test_a_recording_that_does_not_replay_gets_the_reason(record, tmp_path, change, reason):
    (bad, _), (good, _) = record("floe", FLOE[0]), record("maze", keys("R"))
    rewrite(bad, change)
    run = planner.import_recordings([bad, good], out=tmp_path / "run")
    [problem] = run.problems
    assert problem.startswith(str(bad)) and reason in problem
    assert [play.game_id for play in run.solutions] == ["maze-v1"]


def test_damage_before_the_last_line_and_an_endless_line_are_refused(record, monkeypatch):
    file, _ = record("floe", FLOE[0])
    file.write_text(file.read_text().replace("\n{", "\n", 1))
    with pytest.raises(PlannerError, match="line 2: not valid JSON"):
        recording.read_recording(file)
    monkeypatch.setattr(json_entries, "LINE_LIMIT_MB", 1)
    file.write_bytes(b"x" * 2**21)
    with pytest.raises(PlannerError, match="past the limit of 1 MB"):
        recording.read_recording(file)


def test_replay_sends_a_recording_to_import(record):
    file, _ = record("floe", FLOE[0])
    assert "planner import" in planner.replay(file)[0].fault
