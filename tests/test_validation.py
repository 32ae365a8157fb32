"""Compiled code is trusted only where it has been seen to agree with CPython."""

import random
from pathlib import Path

import numpy as np
import pytest

import planner
from planner.actions import RESET, UNDO, Action, Status
from planner.checking.examiner import Examiner
from planner.compiler import build
from planner.compiler.errors import Difference, Erratic
from planner.compiler.toolchain import cached
from planner.engine.analysis.advice import Advice, Certainty
from planner.engine.analysis.adviser import Adviser
from planner.engine.proofs import prover
from planner.engine.proofs.bounds import LowerBound
from planner.engine.proofs.prover import Prover
from planner.engine.proofs.space import Question
from planner.runs.attempt import warm_up
from planner.worlds.simulator.compiled import build_game
from planner.worlds.simulator.world import SnapshotWorld

LEFT, RIGHT = Action(3), Action(4)
BACK = RIGHT, LEFT
LEVER, DOOR = 30, 40
HALL = """
import functools, random, time, uuid
import numpy as np
from arcengine import ARCBaseGame, Camera, Level, Sprite
{top}

class Walk(ARCBaseGame):
    '''A lever far down a hall makes a key that no frame shows. The door at the end asks for it.'''

    def __init__(self, seed=0):
        self.case, self.key = seed, None
        super().__init__("walk", [Level([Sprite([[9]])])], Camera(), available_actions=[3, 4, 7])

    def step(self):
        me, move = self.current_level.get_sprites()[0], self.action.id.value
        me.set_position(min(max(me.x + (move == 4) - (move == 3), 0), 40), 0)
        if me.x == 30:
            self.key = CASES[self.case](self, 6, 3)
        if me.x == 40 and self.key {door}:
            self.next_level()
        self.complete_action()
"""
OPERATIONS = {
    **{"add": "a + b", "sub": "a - b", "mul": "a * b", "truediv": "a / b", "floordiv": "a // b"},
    **{"mod": "b % a", "pow": "a ** b", "lshift": "a << b", "rshift": "a >> 1", "and": "a & b"},
    **{"or": "a | b", "xor": "a ^ b", "negative": "-a", "abs": "abs(a)", "min": "min(a, b)"},
    **{"len": "len([a])", "getitem": "[a][0]", "int": "int(a)", "contains": "1 if a in [a] else 0"},
    "compare": "1 if a > b else 0",
    "in place": "a += b; return a",
    "setitem": "row = [0]; row[0] = a; return any(row)",
    "delitem": "row = [0]; del row[0]; return all(row)",
}


@pytest.fixture(scope="module", autouse=True)
def compiled():
    warm_up()


def hall(write_game, *cases, top="", door=""):
    """The lever runs the case that the game's seed names. The cases lie beyond line 100."""
    bodies = [case if "return" in case else f"return {case}" for case in cases]
    functions = [f"def case{n}(self, a, b): {body}" for n, body in enumerate(bodies)]
    listed = ", ".join(f"case{n}" for n in range(len(cases)))
    lines = [HALL.format(top=top, door=door), "\n" * 100, *functions, f"CASES = [{listed}]"]
    return write_game(source="\n".join(lines))


@pytest.fixture
def planted(write_game, monkeypatch):
    """Only the game's own file is built with the faults."""
    header = Path(__file__).with_name("programs") / "planted.h"
    build_game(write_game())
    game = hall(write_game, *OPERATIONS.values(), top=f"# {header.read_text()!r}")
    with monkeypatch.context() as patch:
        patch.setattr(build, "PYTHON_FLAGS", (*build.PYTHON_FLAGS, "-include", str(header)))
        build_game(game)
    return game


def prove(game, seed=0):
    bound = LowerBound(Prover(SnapshotWorld(game, seed)).game, Question())
    while not bound.is_done(np.inf):
        bound.advance()
    return bound


def play(world, actions):
    """As the environment and the simulator do."""
    stage = world.enter([])
    validator, path = world.validator(stage), []
    for action in actions:
        seen, path = stage.step(action), [*path, action]
        if validator.coverage.is_due:
            validator.check(path, seen.status is Status.RAISED, seen.grid)
    return seen


@pytest.mark.parametrize(("seed", "name"), [*enumerate(OPERATIONS)], ids=OPERATIONS)
def test_a_planted_fault_is_caught_at_its_line_and_proves_nothing(planted, seed, name, monkeypatch):
    monkeypatch.setenv("PLANTED", name)
    with pytest.raises(Difference, match=r"differs from CPython in .* after walk.py, line \d+"):
        prove(planted, seed)
    with pytest.raises(Difference):
        play(SnapshotWorld(planted, seed), [RIGHT] * LEVER)


def test_without_a_fault_the_same_game_is_proved(planted):
    assert prove(planted).least == DOOR
    assert play(SnapshotWorld(planted), [RIGHT] * DOOR).levels == 1


def test_after_a_difference_check_finds_the_path_in_the_interpreter(planted, monkeypatch):
    monkeypatch.setenv("PLANTED", "mul")
    [level] = Examiner(planted, 2, 0, 2000, 60_000).decide()
    assert (level.verdict, level.lower_bound) == ("winnable", None)
    assert "differs from CPython in Walk.key" in level.detail


def test_a_small_proof_is_run_whole_in_cpython(planted, monkeypatch):
    """Here no line is noted as new, as when a fault depends on a value."""
    monkeypatch.setenv("PLANTED", "add")
    monkeypatch.setattr("planner.engine.proofs.checks.Checks.note", lambda *_: None)
    with pytest.raises(Difference, match=r"Walk\.key"):
        prove(planted)


def test_an_overlay_that_counts_frames_is_no_difference(write_game):
    overlay = "class Pulse:\n    count = 0\n    def render_interface(self, frame):\n"
    overlay += "        self.count = (self.count + 1) % 2\n        return frame"
    game = hall(write_game, "1", top=overlay)
    game.source.write_text(game.read().decode().replace("Camera()", "Camera(interfaces=[Pulse()])"))
    assert prove(game).least == DOOR


STAND_INS = {
    "an array of text": "g = np.array([list('ab')]); g[0, 1] = 'k'; return g[0, 1] in 'key'",
    "a uuid's hex": "self.name = uuid.uuid4().hex[:8]; return len(self.name)",
    "a cached draw": "drawn(1) == FIRST",
    "a negated bool": "-True",
}
CACHED = "RNG = random.Random(1)\ndrawn = functools.cache(lambda _: RNG.random())\nFIRST = drawn(1)"


@pytest.mark.parametrize(("seed", "name"), [*enumerate(STAND_INS)], ids=STAND_INS)
def test_stand_ins_have_what_games_use(write_game, seed, name):
    assert prove(hall(write_game, *STAND_INS.values(), top=CACHED), seed).least == DOOR


@pytest.mark.parametrize(
    "draw", ["int(time.time()) // 10**6", "random.random() < 1e-9", "random.Random().random() < 0"]
)
def test_a_game_that_loads_by_chance_has_no_proof_though_its_loads_agree(write_game, draw):
    [level] = Examiner(hall(write_game, "1", top=f"LUCK = {draw}"), 0, 0, 2000, 20_000).decide()
    assert level.lower_bound is None and "may differ each time it is loaded" in level.detail


def test_a_late_draw_without_a_seed_is_laid_to_the_game(write_game):
    world = SnapshotWorld(hall(write_game, "random.random()"))
    with pytest.raises(Erratic, match=r"Walk\.key") as caught:
        play(world, [RIGHT] * LEVER)
    world.fall_back(0, caught.value)
    assert world.is_erratic and not world.enter([]).native


def test_a_coin_that_loading_hides_is_noticed(write_game, monkeypatch):
    monkeypatch.setattr("planner.worlds.simulator.validation.FRESH", 40)
    game = hall(write_game, "COIN", top="COIN = random.randrange(2)")
    for _ in range(4):
        with pytest.raises(Erratic, match="COIN"):
            play(SnapshotWorld(game), [RIGHT])


@pytest.mark.parametrize(("arrays", "stays_compiled"), [(1000, True), (6000, False)])
def test_much_garbage_is_no_hang(write_game, arrays, stays_compiled):
    litter = f"for _ in range({arrays} * (me.x == 1)): np.zeros((64, 64)) + 1"
    game = write_game(on_step=f"import numpy as np\n{litter}")
    stage = SnapshotWorld(game).enter([])
    if stays_compiled:
        assert stage.native and not any(stage.step(a).status is Status.RAISED for a in BACK * 9)
    else:
        assert not stage.native and [stage.step(RIGHT).levels for _ in range(2)] == [0, 1]


def test_the_interpreter_leaves_the_callers_generators_alone(write_game):
    stage = SnapshotWorld(write_game(on_step="import random; random.seed(1)"), compiled=False)
    stage = stage.enter([])
    random.seed(2), np.random.seed(2)
    expected = [(random.random(), np.random.random()) for _ in range(3)]
    random.seed(2), np.random.seed(2)
    for python, numpy in expected:
        stage.step(RIGHT), stage.restart()
        assert (random.random(), np.random.random()) == (python, numpy)


def test_action7_counts_as_a_move_unless_it_is_seen_to_undo(write_game):
    route = (*[RIGHT] * DOOR, UNDO)
    adviser = Adviser(hall(write_game, "1", door="and move == 7"), 0)
    found = adviser.advise([], [(), route[:-1]], [route], 50_000)
    assert [(each.certainty, each.distance) for each in found] == [("exact", 41), ("exact", 1)]
    assert adviser.undo_in([]) == ()
    assert Adviser(planner.list_games()[-1], 0).undo_in([]) == (UNDO,)


@pytest.mark.parametrize(
    "claim", [Advice(Certainty.DEAD_END), Advice(Certainty.EXACT, (LEFT,) * 9)]
)
def test_a_known_play_overrules_a_proof(write_game, monkeypatch, claim):
    monkeypatch.setattr(Adviser, "_proved", lambda *_: [claim])
    adviser = Adviser(write_game(), 0)
    [advice] = adviser.advise([], [(LEFT, RESET)], [(LEFT, RESET, RIGHT, RIGHT)], 5000)
    assert (advice.certainty, advice.distance) == ("upper bound", 2)
    assert "a known play contradicts" in next(iter(adviser.notes))


def test_a_damaged_cache_is_made_again(write_game, tmp_path, monkeypatch):
    game = write_game(on_step=f"unseen = {str(tmp_path)!r}")
    game.source.write_text("import time\nNOW = time.time() > 0\n" + game.read().decode())
    world, used = SnapshotWorld(game), []
    monkeypatch.setattr(prover, "cached", lambda *given: used.append(cached(*given)) or used[-1])
    doubt, program = Prover(world)._doubt, world.program
    manifest = program.path.with_name(f"{program.sources[str(game.source)].digest}.json")
    program.path.write_bytes(program.path.read_bytes()[:5000])
    used[0].write_text(""), manifest.write_text("")
    build._read_manifest.cache_clear()
    world = SnapshotWorld(game)
    assert doubt and Prover(world)._doubt == doubt
    assert world.enter([]).native and not world.notes
