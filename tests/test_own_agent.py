"""`planner play --agent`, against the toolkit under the competition's rules."""

import random
import textwrap
import time

import pytest
from arcengine import GameAction, GameState
from framework import checkout, set_up
from test_competition_rules import LOSES_OR_RESTARTS

import planner
from planner import Action, PlannerError, Status, Stop
from planner.results.reasoning import load_reasoning
from planner.results.verify import scorecard_of
from planner.worlds.competition import CompetitionSession

WALKER = """
class Walker:
    def choose(self, seen):
        print("looking at level", seen.levels + 1)
        return 4
"""
DIFFERS_WHEN_COMPILED = """
from arcengine.base_game import os
if me.x == 2 and self.level_index == 2 and os.getenv("ONLY_RESET_LEVELS") == "odd": move = 0
"""


class Careless:
    """It resets at any time, plays on when dead, and sends what is not on offer."""

    def __init__(self, seed):
        self.chance, self.count = random.Random(seed), 0

    def choose(self, seen):
        self.count += 1
        self.reasoning = {"thought": self.count}
        seen.grid[:] = 0
        return self.chance.choice([0, 0, 1, 3, 4, 4, 4, (6, 5, 7)])


def scripted(*actions, then=None):
    class Scripted:
        left = iter(actions)

        def choose(self, seen):
            return action if (action := next(self.left, None)) is not None else then and then()

    return Scripted


@pytest.fixture
def play(games_dir, tmp_path):
    def play(agent, out="run", **options):
        run = planner.play(agent=agent, games_dir=games_dir, out=tmp_path / out, jobs=1, **options)
        return run.solutions[0]

    return play


def on_the_toolkit(game, agent, count):
    session = CompetitionSession(game)
    for _ in range(count):
        if session.last.status is not Status.WON:
            chosen = agent.choose(session.last._replace(grid=session.last.grid.copy()))
            session.step(Action(*chosen) if isinstance(chosen, tuple) else Action(chosen))
    return scorecard_of(session)


@pytest.mark.parametrize("quick", [False, True])
@pytest.mark.parametrize("more", ["", "if me.x == 1: import time; time.time()", "1 / (me.x - 3)"])
def test_it_scores_as_on_the_toolkit_whatever_runs_the_game(
    write_game, play, tmp_path, more, quick
):
    game = write_game(on_step=LOSES_OR_RESTARTS + more)
    solution = play(Careless, seed=2, max_actions=18, quick=quick)
    assert solution.levels and solution.scorecard == on_the_toolkit(game, Careless(2), 18)
    assert (solution.kind, solution.agent) == ("first-contact", "test_own_agent.Careless")
    [replay] = planner.replay(tmp_path / "run", game.source.parent)
    assert (replay.fault, replay.solution.scorecard) == (None, solution.scorecard)
    assert more or any("not confirmed" in note for note in solution.notes) == quick
    thoughts = load_reasoning(replay.file)
    assert len(thoughts) == solution.cost.steps and '"thought": 1' in thoughts[0]


def test_it_runs_compiled_and_is_played_anew_if_that_differs(write_game, play, monkeypatch):
    write_game(on_step=DIFFERS_WHEN_COMPILED)
    monkeypatch.setenv("ONLY_RESET_LEVELS", "odd")  # Compiled code always reads "false".

    class Walker:
        def choose(self, seen):
            return 4

    solution = play(Walker, max_actions=20)
    assert len(solution.levels) == 2 and "played anew on the toolkit" in solution.notes[0]


def test_an_agent_and_a_game_do_not_share_their_generators(write_game, play):
    source = write_game().source.read_text()
    seeded = source.replace("        levels = [", "        random.seed(1)\n        levels = [")
    write_game(
        source="import random\n" + seeded.replace("me.x + move", "me.x + random.choice([0, 1])")
    )

    class Drawing:
        def choose(self, seen):
            return random.choice([3, 4])

    solution = play(Drawing)
    assert (solution.stop, solution.notes) == (Stop.WON, ())


def test_a_play_that_rests_on_chance_says_that_it_does_not_replay(write_game, play):
    write_game(on_step="import random; goal.set_position(goal.x, random.randrange(1, 8))")
    assert "does not replay" in play(scripted(*[4] * 9)).notes[0]


def test_a_level_is_capped_at_a_multiple_of_its_baseline(write_game, play):
    write_game()
    solution = play(scripted(4, 4, *[3] * 50), level_cap=2.5)
    assert (len(solution.levels), len(solution.unfinished)) == (1, 8)
    assert solution.detail == "level 2: reached its cap of 8 actions"
    assert len(play(None, out="ours", level_cap=0.25).unfinished) == 1


@pytest.mark.parametrize(
    ("then", "cause"),
    [
        (lambda: time.sleep(60), "took more than 0.5 s for one action"),
        (lambda: 1 / 0, "the agent failed: ZeroDivisionError"),
        (lambda: "left", "left is no action"),
        (lambda: (6, 64, 0), "outside the frame"),
        (lambda: exit(3), "the agent called sys.exit(3)"),
    ],
)
def test_an_agent_that_fails_keeps_its_levels(write_game, play, then, cause):
    write_game()
    solution = play(scripted(4, 4, 4, then=then), timeout=0.5)
    assert (solution.stop, solution.scorecard.actions) == (Stop.FAILED, 3)
    assert len(solution.levels) == 1 and cause in solution.detail


def test_a_game_that_hangs_is_stopped(write_game, play):
    write_game(on_step="while self.level_index: pass")
    solution = play(scripted(4, 4, 4), timeout=0.2)
    assert (solution.stop, len(solution.levels)) == (Stop.FAILED, 1) and "hangs" in solution.detail


class LikeTheFrameworks:
    MAX_ACTIONS = 4

    def __init__(self, card_id, game_id, agent_name, ROOT_URL, record, arc_env, tags=None):
        self.arc_env = arc_env

    def main(self):
        assert not self.arc_env.info.baseline_actions
        self.arc_env.reset()
        while not self.is_done([], seen := self.arc_env.observation_space):
            self.arc_env.step(self.choose_action([], seen), {}, {"text": "to the right"})

    def is_done(self, frames, latest):
        return latest.state is GameState.WIN

    def choose_action(self, frames, latest):
        return GameAction.ACTION4

    def cleanup(self):
        pass


def test_an_agent_of_the_framework_drives_its_own_play(write_game, play, tmp_path):
    write_game()
    assert play(LikeTheFrameworks).scorecard.level_actions == (3, 1, 0)
    assert load_reasoning(tmp_path / "run/walk-v1/solution.json")[:2] == ["", "to the right"]
    assert play(LikeTheFrameworks, out="longer", max_actions=50).stop is Stop.WON


def test_an_agent_of_the_framework_gets_the_toolkits_answers_from_compiled_code(write_game, play):
    slides = "if move > 0 and me.x % 2 and me.x + 1 != goal.x: me.move(1, 0); return\n"
    game = write_game(on_step=LOSES_OR_RESTARTS + slides)
    toolkit, chance = CompetitionSession(game), random.Random(1)

    def shown(reply):
        return reply.model_dump(exclude={"guid"}), [frame.tolist() for frame in reply.frame]

    class Comparing(LikeTheFrameworks):
        def main(self):
            longest = 0
            while toolkit.last.status is not Status.WON:
                number = chance.choice([0, 3, 4, 4]) * (toolkit.last.status is not Status.DEAD)
                longest = max(longest, toolkit.step(Action(number)).frames)
                assert shown(self.arc_env.step(GameAction.from_id(number))) == shown(toolkit.reply)
            assert longest > 1 and self.arc_env._session.compiled

    solution = play(Comparing, max_actions=500)
    assert (solution.stop, solution.detail, solution.notes) == (Stop.WON, "", ())


def test_agents_of_the_real_framework_play(cli, tmp_path):
    set_up(checkout("ARC_AGENTS"), tmp_path, MAX_ACTIONS=100)
    for agent in "agents/templates/random_agent.py:Random", "agents/my_agent.py":
        cli("play", "lamp", "--agent", agent, "--out", agent[-8:])
        [replay] = planner.replay(tmp_path / agent[-8:])
        assert replay.fault is None and replay.solution.scorecard.actions > 10


def test_the_command_takes_a_file_and_several_seeds(write_game, games_dir, cli, tmp_path):
    write_game()
    (tmp_path / "my agents").mkdir()
    (tmp_path / "my agents/random.py").write_text(WALKER, encoding="utf-8-sig", newline="\r\n")
    command = "play", "--games-dir", games_dir, "--agent", "my agents/random.py", "--jobs", 1
    assert "First contact by random.Walker" in cli(*command).stdout
    assert "looking at level 3" in (tmp_path / "runs/random-Walker/walk-v1/agent.log").read_text()
    assert "walk-v1, seed 1: 3 of 3" in cli(*command, "--seeds", 2, "--name", "mine").stdout
    assert "3.0 ± 0.0" in cli("compare", "runs/mine-seeds").stdout


@pytest.mark.parametrize(
    ("source", "given", "cause"),
    [
        (WALKER, "nothing.py:Walker", "there is no file"),
        (WALKER, "my.py:Runner", "defines no Runner; it has Walker"),
        (WALKER + "class Other(Walker): pass", "my.py", "has Walker, Other: name one"),
        ("class Empty: pass", "my.py:Empty", "Empty is no agent"),
        ("import no_such_package", "my.py:Agent", "does not load: ModuleNotFoundError"),
        ("def (", "my.py", "does not load: SyntaxError"),
    ],
)
def test_an_agent_that_cannot_be_loaded_gets_one_line(tmp_path, monkeypatch, source, given, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my.py").write_text(textwrap.dedent(source))
    with pytest.raises(PlannerError, match=cause):
        planner.play(agent=given, out="run")
    assert not (tmp_path / "run").exists()
