"""`waste`, `analyse` and the report give one account of a play, and it adds up."""

import json
import random

import pytest
from accounts import assert_losses_add_up
from hypothesis import given, settings
from hypothesis import strategies as st
from par_runs import save_par
from pars import PAR_ROUTES, keys
from test_report import data_of

import planner
from planner.actions import RESET, Action
from planner.results.account import Account, Conduct
from planner.results.judgements import Judgement
from planner.results.waste import Waste

UNKNOWN = Judgement(distance=None, certainty="unknown", best=())
DEAD_END = UNKNOWN.but(certainty="dead end")


@pytest.fixture
def play(tmp_path):
    def play(game, actions, **options):
        (file := tmp_path / "play.json").write_text(json.dumps(list(map(str, actions))))
        assert not planner.import_recordings(
            file, out=tmp_path / "run", game=game, **options
        ).problems
        return tmp_path / "run"

    return play


def at(distance, certainty="upper bound"):
    return Judgement(distance=distance, certainty=certainty, best=keys("R"))


def straight(actions, is_beaten=True):
    return Conduct((Action(4),) * actions, [Waste.NONE] * actions, frozenset(), is_beaten)


def spans(losses):
    return [(loss.first, loss.last, loss.lost, loss.cause) for loss in losses]


def test_a_stretch_that_is_not_judged_is_charged_as_a_whole():
    judged = [at(4), at(5), *[UNKNOWN] * 32, at(2), at(1)]
    account = Account(straight(36), judged, None)
    assert spans(account.losses) == [(1, 1, 2, "detour"), (2, 34, 30, "not judged")]


def test_a_play_that_ends_where_nothing_is_known_lost_at_least_what_it_overran():
    account = Account(straight(40, is_beaten=False), [at(9), *[UNKNOWN] * 40], None)
    assert (account.lost, account.to_go, account.is_floor) == (32, 1, True)


def test_a_way_that_is_only_the_rest_of_the_play_blames_no_single_action():
    account = Account(straight(20), [at(20 - step) for step in range(20)], shortest=5)
    assert spans(account.losses) == [(1, 14, 15, "not judged")]


@st.composite
def levels(draw):
    """Any marks and any verdicts, however they contradict each other."""
    route, waste, is_beaten = [], [], draw(st.booleans())
    attempts = draw(st.integers(1, 3))
    for left in reversed(range(attempts)):
        own = Waste.FAILED_ATTEMPT if left else Waste.NONE
        marks = [*draw(st.lists(st.sampled_from([own, own, Waste.LOOP, Waste.NO_EFFECT]))), own]
        route += [*keys("R") * (len(marks) - 1), RESET if left else Action(4)]
        waste += marks
    distances = st.builds(at, st.integers(1, 12), st.sampled_from(["exact", "upper bound"]))
    count = len(route) + (not is_beaten)
    verdicts = st.lists(
        distances | st.sampled_from([UNKNOWN, DEAD_END]), min_size=count, max_size=count
    )
    conduct = Conduct(tuple(route), waste, frozenset(), is_beaten)
    return conduct, draw(st.just([]) | verdicts), draw(st.none() | st.integers(1, 12))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(levels())
def test_any_account_adds_up(level):
    account, actions = Account(*level), len(level[0].route)
    assert all(loss.lost > 0 for loss in account.losses)
    assert sum(filter(None, account.each)) == account.lost <= actions
    if account.conduct.is_beaten:
        assert account.lost == actions - account.shortest
    elif account.shortest:
        assert 1 <= account.to_go <= account.shortest


def test_waste_charges_a_detour_that_the_frames_do_not_show(play, write_game, games_dir, tmp_path):
    write_game(on_step="move *= 2 if move < 0 and me.x == 0 else 1; move = abs(move)")
    run = play("walk", keys("RR"), games_dir=games_dir)
    assert planner.waste(run, games_dir).levels[0].lost == 0
    play("walk", keys("L"), games_dir=games_dir)
    slow, quick = planner.waste(run, games_dir).levels
    assert (slow.lost, slow.detour, slow.shortest, quick.lost) == (1, 1, 1, 0)


def test_actions_that_look_idle_and_are_needed_lose_nothing(play, write_game, games_dir):
    write_game(on_step="move *= self._action_count > 3")
    [level] = planner.waste(play("walk", keys("RRRRR"), games_dir=games_dir), games_dir).levels
    assert (level.no_effect, level.lost, level.shortest) == (0, 0, 5)


@pytest.mark.parametrize("name", ["maze-v1", "push-v1"])
@pytest.mark.parametrize("steps", [1, 20_000])
def test_the_three_commands_agree_on_every_level(play, tmp_path, name, steps):
    chance, (first, *_) = random.Random(name), PAR_ROUTES[name]
    noise = [chance.choices(keys("UDLR"), k=count) for count in (9, 25)]
    run = play(name, [*noise[0], RESET, *first, *noise[1]])
    save_par(tmp_path / "par", name)
    assert_losses_add_up(planner.waste(run, against=tmp_path / "par").levels)
    analysed = planner.analyse(run, against=tmp_path / "par", steps=steps).levels
    wasted = planner.waste(run, against=tmp_path / "par").levels
    assert_losses_add_up([*analysed, *wasted])
    assert [level.losses for level in analysed] == [level.losses for level in wasted]
    [file] = planner.report([run, tmp_path / "par"], tmp_path / "report.html").files
    reported = [level["account"] for level in data_of(file)["games"][0]["levels"][:2]]
    assert [each["summary"] for each in reported] == [level.summary for level in analysed]


def test_analyse_opens_with_the_costliest_mistake_and_names_reset(play, cli):
    run = play("push", [*keys("URDRL"), RESET, *PAR_ROUTES["push-v1"][0]])
    title, _, worst, *rest = cli("analyse", run).stdout.splitlines()
    assert title == "The costliest mistakes" and worst.split()[1:4] == ["push-v1", "1", "1"]
    assert "6 of 12 actions lost: 6 is proved shortest." in "\n".join(rest)
    [level] = planner.analyse(run).levels
    assert [position.best for position in level.positions[3:6]] == [(RESET,)] * 3


def test_progress_is_told_for_each_stage(play):
    heard = []
    planner.waste(play("floe", PAR_ROUTES["floe-v1"][0]), progress=lambda *now: heard.append(now))
    assert [now[1:] for now in heard] == [(0, 1), (1, 1)] * 2
