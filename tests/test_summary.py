"""Several runs in a few lines, for a paper."""

import json

import pytest

from planner import Action, summary
from planner.results.solution import Level, Scorecard, Solution, save_solution


@pytest.fixture
def store(tmp_path):
    def store(run, lengths, game_id="ab-1", baselines=(10, 20), score=50.0, **more):
        levels = [Level(actions=(Action(1),) * length) for length in lengths]
        card = Scorecard(score=score, message="" if baselines else "no baselines")
        fields = {"levels": levels, "baselines": baselines, "scorecard": card, "level_count": 3}
        save_solution(
            tmp_path / run, Solution(game_id=game_id, planner_version="1", **fields, **more)
        )
        return tmp_path / run

    return store


def test_seeds_give_a_mean_and_a_spread(store, cli):
    [group] = summary([store("a", [5, 10], score=40), store("b", [10], score=60)]).groups
    assert group.overall.levels == pytest.approx((1.5, 0.5**0.5))
    assert (group.overall.ratio.mean, group.overall.score.mean) == (0.75, 50)
    assert "0.75 ± 0.35 times the human" in cli("compare", "a", "b", "--summary").stdout


def test_placeholders_and_missing_baselines_are_counted_and_kept_out_of_the_ratio(store, cli):
    store("a", [9], "cd-1", (1, 2, 3))
    store("a", [9], "ef-1", ())
    [group] = summary(store("a", [5])).groups
    assert (group.placeholders, group.unscored, group.overall.ratio.mean) == (1, 1, 0.5)
    assert "placeholder" in cli("compare", "a").stdout


def test_agents_stay_apart_and_their_names_stay_text(store, cli, tmp_path):
    store("a", [5], kind="imported", agent=r"50% \input{x}_$")
    store("a", [9], kind="imported", agent="other", play=2)
    assert len(json.loads(cli("compare", "a", "--format", "json").stdout)["totals"]) == 2
    latex = cli("compare", "a", "--summary", "--format", "latex", "--figure", "main.svg").stdout
    assert r"50\% \textbackslash{}input\{x\}\_\$" in latex and latex.count(r"\begin{table}") == 2
    assert b"<svg" in (tmp_path / "main.svg").read_bytes()


def test_paths_of_several_runs_are_one_table(store, cli, tmp_path):
    cli("export", store("a", [2]), store("b", [1, 1]), "--format", "csv", "--out", ".")
    head, *rows = (tmp_path / "paths.csv").read_text().splitlines()
    first = dict(zip(head.split(","), rows[0].split(","), strict=True))
    wanted = {"run": "a", "level": "1", "length": "2", "baseline": "10", "ratio": "0.2"}
    assert len(rows) == 3 and first | wanted == first and first["actions"] == "ACTION1 ACTION1"
