"""Several runs in a few lines, for a paper."""

import json

import pytest
from matplotlib.figure import Figure

from planner import Action, PlannerError, lay_out_summary, summary, write_figure
from planner.results.solution import Budget, Level, Scorecard, Solution, save_solution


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
    assert r"50\% \textbackslash{}input\{x\}\_\$" in latex and latex.count(r"\begin{table}") == 3
    assert b"<svg" in (tmp_path / "main.svg").read_bytes()


def test_paths_of_several_runs_are_one_table(store, cli, tmp_path):
    cli("export", store("a", [2]), store("b", [1, 1]), "--format", "csv", "--out", ".")
    head, *rows = (tmp_path / "paths.csv").read_text().splitlines()
    first = dict(zip(head.split(","), rows[0].split(","), strict=True))
    wanted = {"run": "a", "level": "1", "length": "2", "baseline": "10", "ratio": "0.2"}
    assert len(rows) == 3 and first | wanted == first and first["actions"] == "ACTION1 ACTION1"


def test_players_and_humans_stand_side_by_side(store):
    met = {"kind": "first-contact", "access": "api", "budget": Budget(steps=80, level_cap=5)}
    mine = store("mine", [30], score=4, agent="my.Agent", unfinished=[Action(1)] * 50, **met)
    found = summary([store("solved", [5, 15], score=100, access="engine"), mine])
    text = [" ".join(line.split()) for line in lay_out_summary(found).splitlines()]
    assert "game human my.Agent (first-contact) planner (replayed, engine)" in text
    assert "ab-1 2 in 30 1 in 30 (4.00) 2 in 20 (100.00)" in text
    assert "ab-1 1 1 3 30 80 3.00 6.00 4.00" in text
    assert text[0].endswith("Budget: at most 80 actions a game and 5 times its baseline a level.")


def test_the_planners_paths_stand_in_for_placeholders(store, tmp_path):
    mine = store("mine", [12], baselines=(1, 2, 3), kind="first-contact", agent="mine")
    assert "Add a run of `solve`" in lay_out_summary(summary(mine))
    found = summary([mine, *(store(f"run {n}", [n], baselines=(1, 2, 3)) for n in (4, 6))])
    assert (found.groups[0].overall.ratio, found.groups[0].overall.planner_ratio.mean) == (None, 3)
    assert "<!-- ab * -->" in write_figure(found, tmp_path / "figure.svg").read_text()


def test_one_run_has_one_headline(store):
    recorded = {"kind": "imported", "sitting": "one"}
    store("a", [5, 10], score=90, **recorded)
    run = store("a", [], score=0, play=2, **recorded)
    [group] = summary(run).groups
    assert (group.overall.levels, group.overall.score) == ((2, None), (90, None))
    store("a", [10], score=30, play=3, kind="imported", sitting="another")
    assert "This run: 2 of 3 levels, score 90.00" in lay_out_summary(summary(run))


@pytest.mark.parametrize("suffix", ["svg", "pdf", "png"])
def test_a_figure_replaces_only_its_own_kind(store, tmp_path, suffix):
    found, path = summary(store("a", [5])), tmp_path / f"figure.{suffix}"
    write_figure(found, write_figure(found, path))
    Figure().savefig(path)
    theirs = path.read_bytes()
    with pytest.raises(PlannerError, match="left as it is"):
        write_figure(found, path)
    assert path.read_bytes() == theirs
