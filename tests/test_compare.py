"""The comparison tables, made from run folders alone."""

import csv
import json

import pytest
from pars import PAR_ROUTES

import planner
from planner import Access, Action, Solution, Stop
from planner.results.compare import best_plays
from planner.results.layout import Format, lay_out, lay_out_difference
from planner.results.solution import Kind, Level, save_solution
from planner.results.tables import Table, as_text
from planner.results.verify import verify
from planner.worlds.catalog.lookup import BUNDLED

LEFT, RIGHT = Action(3), Action(4)


@pytest.fixture
def save(write_game, tmp_path):
    """Save a verified corridor solution whose levels take `lengths` actions."""

    def save(run, game_id, lengths, metadata=None, **fields):
        game = write_game(game_id, **metadata or {})
        routes = [[LEFT] * (n - need) + [RIGHT] * need for need, n in enumerate(lengths, 2)]
        claim = Solution.blank(game, levels=[Level(actions=r) for r in routes], **fields)
        save_solution(tmp_path / run, verify(game, claim).solution)
        game.source.unlink()
        return tmp_path / run

    return save


def test_figures_are_the_toolkits(save, cli):
    run = save("run", "walk-v1", [8, 3], stop=Stop.OUT_OF_TIME, detail="12 states")
    data = json.loads(cli("compare", run, "--format", "json").stdout)
    (game,) = data["games"]
    levels = [(v["actions"], v["baseline"], v["ratio"], v["score"]) for v in game["levels"]]
    assert levels == [(8, 4, 2.0, 25.0), (3, 3, 1.0, 100.0), (None, 2, None, 0.0)]
    assert game["score"] == data["totals"][0]["score"] == pytest.approx(225 / 6)
    assert "walk-v1: level 3: out of time; 12 states" in lay_out(planner.compare(run))


def test_missing_and_too_few_baselines(save):
    save("run", "fewa-v1", [2], {"baseline_actions": [2]})
    save("run", "fewb-v1", [2, 3], {"baseline_actions": [2]})
    comparison = planner.compare(save("run", "zero-v1", [2], {"baseline_actions": None}))
    assert [(game.score, game.baseline, *game.notes) for game in comparison.games] == [
        (100.0, 2, "the score covers only 1 baseline for 3 levels"),
        (None, None, "no score: 1 baseline for 3 levels"),
        (None, None, "no score: 0 baselines for 3 levels"),
    ]
    assert comparison.totals[0].score == pytest.approx(100 / 3)


def test_first_contact_is_kept_apart_from_replays(save):
    save("run", "walk-v1", [2, 3])
    run = save("run", "meet-v1", [9], kind=Kind.FIRST_CONTACT, access=Access.API)
    comparison = planner.compare(run)
    assert [(t.kind, t.cleared) for t in comparison.totals] == [
        ("first-contact", 1),
        ("replayed", 2),
    ]
    first, second = lay_out(comparison, Format.MARKDOWN).split("### ")[1:]
    assert first.startswith("First contact") and "walk" not in first
    assert second.startswith("Replayed") and "meet" not in second


def test_plays_get_a_row_each_and_the_total_takes_the_best(save):
    for play, lengths in enumerate([[8], [4, 3], [5]], 1):
        run = save("run", "walk-v1", lengths, kind=Kind.IMPORTED, play=play)
    comparison = planner.compare(run)
    [total] = comparison.totals
    assert (total.games, total.plays, total.cleared, total.level_count) == (1, 3, 2, 3)
    assert total.score == 50
    assert "walk-v1.play-3" in lay_out(comparison)
    rows = csv.DictReader(lay_out(comparison, Format.CSV).splitlines())
    assert [row["play"] for row in rows if row["level"] == "all"] == ["1", "2", "3"]
    assert planner.compare_runs(run, save("same", "walk-v1", [4, 3])).changes == ()


def test_the_total_has_the_best_score_and_the_most_levels_of_any_play(save):
    for play, lengths in enumerate([[2], [20, 30, 40]], 1):
        run = save("run", "walk-v1", lengths, kind=Kind.IMPORTED, play=play)
    comparison = planner.compare(run)
    [total] = comparison.totals
    assert (total.cleared, total.score) == (3, pytest.approx(100 / 6))
    [best] = best_plays(comparison.games)
    assert (best.cleared, best.actions, best.ratio) == (3, 72, 8)
    assert planner.compare_runs(run, save("same", "walk-v1", [2, 30, 40])).changes == ()


def test_outside_help_is_named(save):
    run = save("run", "walk-v1", [2], provenance=["level 1 was given a prefix"])
    assert "walk-v1: level 1 was given a prefix" in lay_out(planner.compare(run))


def test_a_minimal_file_claims_no_count_or_score_until_it_is_replayed(tmp_path):
    levels = [Level(actions=route) for route in PAR_ROUTES["maze-v1"][:2]]
    save_solution(tmp_path, Solution(game_id="maze-v1", levels=levels))
    table = lay_out(planner.compare(tmp_path))
    assert "2/?" in table and "\n2 levels, no score" in table
    assert "2 of 4 levels, score 30.00" in lay_out(planner.compare(tmp_path, BUNDLED))


def test_titles_stay_text_in_csv(save):
    run = save("run", "walk-v1", [2], {"title": '=1+1,"x"\n'})
    rows = list(csv.DictReader(lay_out(planner.compare(run), Format.CSV).splitlines()))
    assert [row["level"] for row in rows] == ["1", "2", "3", "all"]
    assert rows[0]["title"] == '\'=1+1,"x" '


def test_a_damaged_file_is_named_and_the_rest_shown(save, cli):
    run = save("run", "walk-v1", [2])
    (run / "torn-v1").mkdir()
    (run / "torn-v1/solution.json").write_text("{")
    done = cli("compare", run, "--format", "json", code=1)
    assert json.loads(done.stdout)["totals"][0]["cleared"] == 1
    assert len(done.stderr.splitlines()) == 1


def test_two_runs(save):
    save("a", "more-v1", [5])
    save("b", "more-v1", [2, 3])
    save("a", "less-v1", [2, 3])
    b = save("b", "less-v1", [4])
    difference = planner.compare_runs(save("a", "only-v1", [2]), b)
    assert lay_out_difference(difference, Format.CSV).splitlines()[1:] == [
        "less-v1,1,longer,2,4",
        "less-v1,2,lost,3,",
        "more-v1,1,shorter,5,2",
        "more-v1,2,gained,,3",
    ]
    assert "Only in A, so not compared: only-v1" in lay_out_difference(difference)
    assert "0 gained, 0 lost" in lay_out_difference(planner.compare_runs(b, b), Format.MARKDOWN)


def test_a_mean_says_what_it_covers(save):
    run = save("run", "zero-v1", [2], {"baseline_actions": None})
    assert "1 of 3 levels, no score," in lay_out(planner.compare(run))
    save("run", "walk-v1", [2, 3, 4])
    assert "(mean of 2 games, counting 1 with no score as 0)" in lay_out(planner.compare(run))


def test_a_table_reads_each_cell_a_fixed_number_of_times():
    reads = []

    class Row(dict):
        def __getitem__(self, key):
            reads.append(key)
            return super().__getitem__(key)

    assert as_text(Table("", [Row(game="walk")] * 100)).count("walk") == 100
    assert len(reads) <= 200
