"""Recordings and routes in the forms that people have them."""

import gzip
import json

import pytest
from pars import PAR_ROUTES, keys

import planner
from planner import PlannerError
from planner.actions import RESET
from planner.results import json_entries
from planner.results.exports.recording import write_recording
from planner.results.jobs import Jobs
from planner.results.reasoning import load_reasoning
from planner.results.solution import Level, Solution
from planner.runs.importing import WARY
from planner.worlds.catalog.lookup import find_game
from planner.worlds.supervision import Limits

LAMP = PAR_ROUTES["lamp-v1"][:2]
WIN = keys("R" * 9)
"""Of the corridor."""


@pytest.fixture
def events(tmp_path):
    """Two levels of lamp, as the toolkit records them."""
    game, path = find_game("lamp"), tmp_path / "events"
    write_recording(game, Solution.blank(game, levels=[Level(actions=r) for r in LAMP]), path)
    events = list(map(json.loads, path.read_text().splitlines()))
    path.unlink()
    return events


@pytest.fixture
def take(tmp_path):
    def take(text, name="play.jsonl", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return planner.import_recordings(tmp_path / name, out=tmp_path / "run", **options)

    take.run = tmp_path / "run"
    return take


def lines(events):
    return "".join(json.dumps(event) + "\n" for event in events)


def routes(run):
    assert run.problems == []
    return [play.routes for play in run.solutions]


def only_actions(actions):
    return lines({"data": {"game_id": "walk-v1", "action_input": {"id": a.id}}} for a in actions)


def id_inside_action(data):
    game_id = data.pop("game_id")
    if data["action_input"]["id"] != "RESET":
        data["action_input"]["data"]["game_id"] = game_id


@pytest.mark.parametrize(
    "change",
    [
        id_inside_action,
        lambda data: data["action_input"].update(data["action_input"].pop("data")),
        lambda data: data.update(frame=data["frame"][-1]),
        lambda data: data.update(
            action_input=data["action_input"] | {"data": data["action_input"]["data"] or None}
        ),
    ],
    ids=["id inside action", "cell beside id", "one grid", "null data"],
)
def test_a_reply_is_read_in_each_shape(events, take, change):
    for event in events:
        change(event["data"])
    assert routes(take(lines(events))) == [LAMP]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.recording.jsonl.gz", lambda events: gzip.compress(lines(events).encode())),
        ("a.json", json.dumps),
        ("a.JSON.GZ", lambda events: gzip.compress(json.dumps(events, indent=1).encode())),
        ("jq.jsonl", lambda events: "\n".join(json.dumps(e, indent=1) for e in events)),
        ("replies.jsonl", lambda events: lines(event["data"] for event in events)),
    ],
)
def test_a_file_is_read_in_each_form(events, take, name, saved):
    assert routes(take(saved(events), name)) == [LAMP]


def test_joined_files_give_both_plays_and_neither_is_added_again(events, take):
    text = ("\ufeff" + lines(events)) * 2
    assert routes(take(text)) == [LAMP, LAMP]
    assert [play.play for play in take(text).solutions] == [1, 2]


def test_a_timestamp_that_would_be_a_guess_costs_only_the_seconds(events, take):
    [play] = take(lines(e | {"timestamp": "01/02/2026 04:00"} for e in events)).solutions
    assert (play.routes, play.cost.seconds) == (LAMP, 0)
    assert "line 1: the timestamp '01/02/2026 04:00' is not ISO 8601" in play.notes[1]


def test_a_click_that_lost_its_cell_is_not_blamed_on_the_seed(events, take):
    events[1]["data"]["action_input"]["data"] = {}
    [problem] = take(lines(events)).problems
    assert problem.endswith("line 2: action_input.data lacks the x and y of this click")


def test_a_missing_version_is_tried_on_the_one_that_is_there(events, cli, tmp_path):
    (tmp_path / "old.jsonl").write_text(lines(events).replace("lamp-v1", "lamp-0ld"))
    shown = cli("import", "old.jsonl", "--out", "run").stdout
    assert "recorded on lamp-0ld, and replayed on lamp-v1, with the same frames" in shown
    assert planner.load_solution(tmp_path / "run/lamp-v1/solution.json").routes == LAMP


def test_a_route_for_a_missing_version_must_end_on_a_clear(take):
    route = {"game_id": "floe-0ld", "actions": [4, 2, 3]}
    assert routes(take(json.dumps(route), "a.json")) == [[keys("RDL")]]
    wandering = json.dumps(route | {"actions": [4, 3]})
    assert "no frames or levels to compare" in take(wandering, "a.json").problems[0]
    assert routes(take(wandering, "a.json", game="floe")) == [[]]


def test_an_excerpt_is_told_that_it_lacks_its_start(events, take):
    [problem] = take(lines(events[3:])).problems
    assert "line 1: it begins with 1 level already cleared" in problem


def test_an_event_log_names_its_game_in_its_name_and_clicks_by_row_and_column(events, take):
    log = []
    for turn, data in enumerate(event["data"] for event in events):
        cell, board = data["action_input"]["data"], data["frame"][-1]
        shown = f"MOUSE(row={cell['y']}, col={cell['x']})" if turn else "RESET"
        about = {"board": board, "score": data["levels_completed"], "analysis_step": turn or None}
        kind = {"type": "action", "action_name": "ACTION6"} if turn else {"type": "initial"}
        log.append(about | kind | {"action_display": shown})
        said = f"[SYSTEM PROMPT]\nPlay.\n[THINKING]\nidea {turn}\n[TOOL CALL: python]\nact()"
        log += [about | {"type": "analysis", "transcript": said}] * bool(turn)
    assert routes(take(lines(log), "lamp-v1_p3_events.jsonl")) == [LAMP]
    assert "give --game" in take(lines(log), "log.jsonl").problems[0]
    assert load_reasoning(take.run / "lamp-v1/solution.json") == [f"idea {n}" for n in (1, 2, 3, 4)]


@pytest.mark.parametrize(
    "route",
    [
        [[4, 4], [4, 4, 4]],
        [[{"action": 4}] * 2, [{"action": "ACTION4"}] * 3, []],
        {"levels": [{"level": 2, "path": [[4]] * 3}, {"level": 1, "path": [[4]] * 2}]},
        {"levels": [{"level": 0, "actions": [4, 4]}, {"level": 1, "actions": [4, 4, 4]}]},
    ],
)
def test_a_route_may_come_level_by_level(take, write_game, games_dir, route):
    write_game()
    run = take(json.dumps(route), "a.json", game="walk", games_dir=games_dir)
    assert routes(run) == [[keys("RR"), keys("RRR")]]


def test_a_game_that_hangs_is_waited_for_once(take, write_game, games_dir, monkeypatch):
    write_game(on_step="while move < 0: pass")
    each = Jobs.each

    def impatient(self, stage, work, items, limits=None, heard=None):
        stages.append((len(items), limits))
        return each(self, stage, work, items, Limits(patience=0.5), heard)

    stages = []
    monkeypatch.setattr(Jobs, "each", impatient)
    sent = [{"guid": str(n), "action_input": {"id": n % 2 + 3}} for n in range(3)]
    run = take(lines(sent), game="walk", games_dir=games_dir, jobs=1)
    assert ["the game hangs" in problem for problem in run.problems] == [True, True]
    assert [play.unfinished for play in run.solutions] == [keys("R")]
    assert stages == [(3, None), (2, WARY)]


def test_a_reset_after_a_win_begins_another_play(write_game, games_dir, take):
    write_game()
    actions = (*keys("LLL"), *WIN, *keys("R"), RESET, *WIN, RESET, *keys("RR"), RESET)
    run = take(only_actions(actions), games_dir=games_dir)
    assert [list(map(len, play)) for play in routes(run)] == [[5, 3, 4], [2, 3, 4], [2]]
    assert run.solutions[1].notes == ("from play.jsonl, lines 14 to 23",)


def test_a_restart_that_only_the_frames_show_begins_another_play(events, take):
    for event in events:
        del event["data"]["levels_completed"], event["data"]["full_reset"]
    assert routes(take(lines(events[:3] + events))) == [LAMP[:1], LAMP]


def test_a_clear_after_the_replay_has_died_is_not_passed_over(take):
    sent = [{"action_input": {"id": 2}, "levels_completed": levels} for levels in (0, 1)]
    [problem] = take(lines(sent), game="floe").problems
    assert problem.endswith("line 2 (ACTION2): clears a level, but the game is over")


@pytest.mark.parametrize(
    "route",
    [
        [[6, 14, 31], [6, 48, 31]],
        ["RESET", "action6(14, 31)", ["ACTION6", 48, 31]],
        [0, {"id": 6, "x": 14, "y": 31}, {"id": "ACTION6", "data": {"x": 48, "y": 31}}],
        {"actions": [[0, 0, 0], [6, 14, 31], [6, 48, 31]]},
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_a_route_needs_its_game(take, route, indent):
    text = json.dumps(route, indent=indent)
    assert take(text, "a.json").problems[0].endswith("does not name their game: give --game")
    assert routes(take(text, "a.json", game="lamp")) == [LAMP[:1]]


def test_a_route_may_name_its_game(take):
    text = json.dumps({"game": "floe", "final_path": [4, 2, 3]})
    assert routes(take(text, "a.json")) == [[keys("RDL")]]


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.json", "[4, 6, 12, 40]", "item 2: a click needs its x and y"),
        ("a.json", "[4, [4, 2, 3]]", "item 2: a list stands for one click"),
        ("a.json", "[4, true]", "item 2: id: should be an action's id or name"),
        ("a.json", "[4, 8]", "item 2: id: Input should be less than or equal to 7"),
        ("a.json", "\n[4,\n2 3]", "not valid JSON: Expecting ',' delimiter: line 3"),
        ("a.json", '{"planner_version": "1", "levels": []}', "is a solution"),
        ("a.json", '{"levels": [{"level": 2, "path": [4]}]}', "no route for level 1"),
        ("a.json", "[[4, 2], [3, 4]]", "action 2 (ACTION2): 0 levels are cleared, not 1"),
        ("a.json", "[[6, 1, 2], [6, 70, 1]]", "item 2: x: Input should be less than 64"),
        ("a.json", "[]", "is no recording"),
        ("a.jsonl", "4\n2\nup\n3\n", "line 3: not valid JSON"),
        ("a.jsonl", "up", "line 1: not valid JSON"),
        ("a.jsonl.gz", "[4]", "Not a gzipped file"),
        ("a.jsonl.gz", gzip.compress(b"[4, 2, 3]")[:-9], "Compressed file ended"),
    ],
)
def test_any_other_file_is_told_what_it_is(take, name, text, reason):
    run = take(text, name, game="floe")
    [problem] = run.problems
    assert name in problem and reason in problem and not run.solutions


@pytest.mark.parametrize("ending", [",}", "},"])
def test_a_whole_last_line_with_a_slip_is_not_taken_for_a_cut_one(events, take, ending):
    [problem] = take(lines(events)[:-2] + ending).problems
    assert "line 5: not valid JSON" in problem


def test_a_last_line_may_be_cut_anywhere(tmp_path):
    line = json.dumps({"a": {"b": "{}", "c": [False, None, -1.5], "d": "\u00e9"}})
    for end in range(1, len(line)):
        (tmp_path / "cut.jsonl").write_text(f"{line}\n{line[:end]}")
        entries = json_entries.Entries(tmp_path / "cut.jsonl")
        assert (len(list(entries)), entries.cut_line) == (1, 2)


def test_an_array_has_a_limit(take, monkeypatch):
    monkeypatch.setattr(json_entries, "DOCUMENT_LIMIT_MB", 1)
    assert "limit of 1 MB" in take("[" + "4,\n" * 2**19 + "4]", game="floe").problems[0]


def test_every_file_left_out_of_a_folder_is_named(events, cli, tmp_path):
    folder = tmp_path / "plays"
    (folder / "deep").mkdir(parents=True)
    (folder / "deep/a.jsonl.gz").write_bytes(gzip.compress(lines(events).encode()))
    strays = {"b.zip": "", "card.json": '{"score": 3}', "route.json": "[4]"}
    for name, text in strays.items():
        (folder / name).write_text(text)
    for _ in range(2):  # The second meets the run's own files.
        done = cli("import", "plays", "--out", "plays/run")
        assert [line.split()[3] for line in done.stderr.splitlines()] == [
            f"plays/{name}" for name in strays
        ]
    assert planner.load_solution(folder / "run/lamp-v1/solution.json").routes == LAMP
    (folder / "deep/a.jsonl.gz").unlink()
    assert "nothing to import" in cli("import", "plays", "--out", "plays/run", code=1).stderr


@pytest.mark.parametrize("text", ["[4, 2, 3]", '{"game_id": "a", "levels": [{"path": [4]}]}'])
def test_replay_sends_a_route_to_import(tmp_path, text):
    (tmp_path / "route.json").write_text(text)
    with pytest.raises(PlannerError, match="planner import"):
        planner.load_solution(tmp_path / "route.json")
