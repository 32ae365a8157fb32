import json

import networkx as nx
import numpy as np
import pytest
from arc_agi.rendering import frame_to_rgb_array
from arcengine import FrameData, GameAction, GameState
from par_runs import comb, save_first_contact, save_par, save_run
from pars import PAR_ROUTES, keys
from PIL import Image, ImageSequence

from planner import PlannerError, export, load_solution
from planner.actions import Action
from planner.files import replacing
from planner.findings import Clear, Cost, Unsolved
from planner.results.exports import ExportFormat, gif
from planner.results.solution import save_unsolved
from planner.worlds.catalog.lookup import find_game
from planner.worlds.toolkit import LocalSession


@pytest.fixture
def run(tmp_path):
    return tmp_path / "my rün"


def only_file(run, format):
    written = export(run, format, run.parent / "out")
    assert written.problems == []
    assert written.files == list((run.parent / "out").iterdir())
    [file] = written.files
    return file


def test_a_recording_loads_in_the_toolkits_models_and_replays(run):
    save_par(run, "lamp-v1")
    file = only_file(run, "recording")
    rows = [json.loads(line)["data"] for line in file.read_text().splitlines()]
    for row in rows:
        row["action_input"]["id"] = GameAction.from_name(row["action_input"]["id"])
    opening, *replies = map(FrameData.model_validate, rows)
    assert file.name == "lamp-v1.jsonl"
    assert opening.action_input.id is GameAction.RESET
    session = LocalSession(find_game("lamp"))
    for reply in replies:
        seen = session.step(Action(reply.action_input.id.value, **reply.action_input.data))
        assert seen.grid.tolist() == reply.frame[-1]
    assert (replies[-1].state, len(replies)) == (GameState.WIN, 10)


def test_a_gif_shows_the_game_in_the_toolkits_colours(run):
    save_par(run, "push-v1", levels=1)
    with Image.open(only_file(run, "gif")) as image:
        shown = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]
    session = LocalSession(find_game("push"))
    grids = [session.last.grid]
    for action in PAR_ROUTES["push-v1"][0]:
        session.step(action)
        grids.append(session.reply.frame[0])  # A clear's second frame is the next level.
    for picture, grid in zip(shown, grids, strict=True):
        assert np.array_equal(picture[:320:5, ::5], frame_to_rgb_array(0, grid, scale=1))


def test_a_long_play_becomes_a_time_lapse(run, monkeypatch):
    monkeypatch.setattr(gif, "FRAME_LIMIT", 20)
    save_first_contact(run, idle=30)
    with Image.open(only_file(run, "gif")) as image:
        assert image.n_frames == 20


def test_npz_pairs_each_action_with_the_frame_before_it(run):
    save_first_contact(run, idle=2)
    data = np.load(only_file(run, "npz"))
    assert data["actions"][:, 0].tolist() == [2, 0, 4, 2, 3, 4, 3]
    assert data["level"].tolist() == [1, 1, 1, 1, 1, 2, 2]
    assert data["steps_to_go"].tolist() == [5, 4, 3, 2, 1, -1, -1]
    assert (data["game_id"], data["access"], data["kind"]) == ("floe-v1", "api", "first-contact")
    assert [np.flatnonzero(row).tolist() for row in data["available"]] == [[0, 1, 2, 3, 4]] * 7
    session = LocalSession(find_game("floe"))
    for frame, action in zip(data["frames"], data["actions"].tolist(), strict=True):
        assert np.array_equal(frame, session.last.grid)
        session.step(Action(*action))
    assert np.array_equal(data["final_frame"], session.last.grid)


def test_graphml_loads_in_networkx_with_its_route(run):
    save_par(run, "lamp-v1", levels=1)
    graph = nx.read_graphml(only_file(run, "graphml"), node_type=int)
    [goal] = [node for node, kind in graph.nodes(data="kind") if kind == "cleared"]
    edges = [graph.edges[pair] for pair in nx.utils.pairwise(nx.shortest_path(graph, 0, goal))]
    assert tuple(Action(e["action"], e["x"], e["y"]) for e in edges) == PAR_ROUTES["lamp-v1"][0]
    assert sum(on_route for *_, on_route in graph.edges(data="on_route")) == 2
    assert (len(graph), graph.graph["states_explored"], graph.graph["node_limit"]) == (5, 40, 2000)


def test_first_contact_has_no_graph_to_export(run, tmp_path):
    save_first_contact(run)
    [problem] = export(run, "graphml", tmp_path / "out").problems
    assert "first-contact play keeps no graph" in problem


@pytest.mark.parametrize("damage", [("{", "["), ('"route":[0,1,2]', '"route":[0,1,99]')])
def test_a_damaged_sidecar_is_named(run, tmp_path, damage):
    sidecar = save_par(run, "lamp-v1", levels=1).with_name("search.json")
    sidecar.write_text(sidecar.read_text().replace(*damage))
    written = export(run, "graphml", tmp_path / "out")
    assert written.files == []
    assert written.problems == [f"lamp-v1: no graph for level 1 in {sidecar}"]


@pytest.mark.parametrize("format", ["recording", "gif", "npz"])
def test_a_solution_that_does_not_replay_is_left_out(run, tmp_path, format):
    path = save_par(run, "hush-v1", levels=1)
    path.write_text(path.read_text().replace('{"id":4}', '{"id":3}', 1))
    save_par(run, "lamp-v1", levels=1)
    save_par(run, "maze-v1", levels=0)
    written = export(run, format, tmp_path / "out")
    assert [file.stem for file in (tmp_path / "out").iterdir()] == ["lamp-v1"]
    [problem] = written.problems
    assert problem.startswith("hush-v1: level 1, action 1")


def test_bad_arguments_get_one_line(run):
    path = save_par(run, "lamp-v1", levels=1)
    with pytest.raises(PlannerError, match="no format 'mp4'"):
        export(run, "mp4", run)
    with pytest.raises(PlannerError, match="cannot write to"):
        export(run, "gif", path / "below a file")


def test_the_command_needs_the_games_folder(run, cli, write_game, games_dir):
    save_run(run, write_game(), [keys("RR")])
    arguments = ("export", run, "--format", "npz", "--out", "out")
    assert "no game 'walk-v1'" in cli(*arguments, code=1).stderr
    assert cli(*arguments, "--games-dir", games_dir).stdout.strip().endswith("walk-v1.npz")


def test_a_playback_is_named_and_numbered_as_the_agents_framework_wants(run):
    save_par(run, "lamp-v1", levels=1)
    file = only_file(run, "playback")
    assert file.name == "lamp-v1.planner.play-1.recording.jsonl"
    rows = [json.loads(line)["data"] for line in file.read_text().splitlines()]
    sent = [FrameData(**row).action_input for row in rows if "action_input" in row]  # As Playback.
    assert [Action(each.id.value, **each.data) for each in sent] == [*PAR_ROUTES["lamp-v1"][0]]


def test_the_uncleared_level_has_a_graph_with_its_best_state(run, tmp_path):
    solution = load_solution(save_par(run, "maze-v1", levels=1))
    best = Clear(keys("DD"), Cost(states=3), graph=comb(keys("DD")))
    save_unsolved(run, solution, Unsolved(best))
    graph = nx.read_graphml(export(run, "graphml", tmp_path / "out").files[-1])
    about = [graph.graph[key] for key in ("level", "cleared", "best_node", "states_explored")]
    assert about == [2, False, 2, 3]


@pytest.mark.parametrize("format", list(ExportFormat))
def test_an_export_replaces_its_own_file_and_never_the_users(run, tmp_path, format):
    save_par(run, "lamp-v1", levels=1)
    [file] = export(run, format, tmp_path / "out").files
    assert export(run, format, tmp_path / "out").files == [file]
    writers = {
        ".npz": lambda: np.savez(file, **dict(np.load(file)), labels=[1]),
        ".gif": lambda: Image.new("P", (4, 4)).save(file),
        ".graphml": lambda: nx.write_graphml(nx.path_graph(2), file),
        ".jsonl": lambda: file.write_text('{"timestamp": null, "data": {}}\n'),
        ".csv": lambda: file.write_text("run,game,verdict\n"),
        ".json": lambda: file.write_text('{"paths": ["/my/own"]}'),
    }
    writers[file.suffix]()
    own = file.read_bytes()
    [problem] = export(run, format, tmp_path / "out").problems
    assert "left as it is" in problem and file.read_bytes() == own


def test_two_writers_of_one_file_never_share_a_draft(tmp_path):
    with replacing(tmp_path / "file") as first:
        first.write_text("whole")
        with pytest.raises(ZeroDivisionError), replacing(tmp_path / "file") as second:
            second.write_text("half")
            raise ZeroDivisionError
    assert [file.read_text() for file in tmp_path.iterdir()] == ["whole"]


def test_each_seed_of_a_run_is_a_run(run, tmp_path, cli):
    for seed in (0, 1):
        save_par(run / f"seed-{seed}", "lamp-v1", levels=seed + 1)
    [file] = export(run, "csv", tmp_path).files
    assert [line[:6] for line in file.read_text().splitlines()[1:]] == ["seed-0", *["seed-1"] * 2]
    assert "1.5 ±" in cli("compare", run).stdout
    assert cli("replay", run).stdout.count("holds") == 2
    assert "name one, such as" in cli("waste", run, code=1).stderr
