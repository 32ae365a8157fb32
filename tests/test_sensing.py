"""What a study finds in a game's memory, and the searches that rest on it."""

import random

import numpy as np
import pytest
from searching import first_level, search

from planner.actions import Action
from planner.engine.sensing.study import LATE_STUDY
from planner.explore.searches.queues import Queue
from planner.explore.structures import DEAD, ROOT, Family
from planner.findings import Access
from planner.worlds.protocol import Key

UP, DOWN, LEFT, RIGHT, ACT = map(Action, range(1, 6))

SWITCHES = """
from arcengine import ARCBaseGame, Camera, Level, Sprite

SWITCHES = [(0, 0), (9, 1), (2, 8), (8, 9), (5, 4), (0, 5), (9, 6), (4, 0)]


class Walk(ARCBaseGame):
    '''A cursor walks to switches, which ACTION5 turns. All must be on.'''

    def __init__(self):
        levels = [Level([], grid_size=(16, 16))]
        super().__init__("walk", levels, Camera(), available_actions=[1, 2, 3, 4, 5, 7])

    def on_set_level(self, level):
        self.lives = 3
        self.begin()

    def begin(self):
        self.x, self.y, self.on, self.left, self.past, self.phase = 3, 3, set(), 96, [], 0
        self.paint()

    def paint(self):
        level = self.current_level
        level.remove_all_sprites()
        for x in range(10):
            for y in range(10):
                colour = 14 if (x, y) in self.on else 8 if (x, y) in SWITCHES else 1
                level.add_sprite(Sprite([[colour]], name="cell", x=x, y=y))
        level.add_sprite(Sprite([[9]], name="cursor", x=self.x, y=11))
        level.add_sprite(Sprite([[9]], name="cursor", x=11, y=self.y))
        level.add_sprite(Sprite([[11] * (1 + self.left // 8)], name="bar", y=15))
        level.add_sprite(Sprite([[6] * self.lives], name="lives", y=13))

    def step(self):
        key = self.action.id.value
        if key == 7 and self.past:
            self.x, self.y, self.on = self.past.pop()
        elif 0 < key < 7:
            self.past.append((self.x, self.y, set(self.on)))
            self.x = min(9, max(0, self.x + {3: -1, 4: 1}.get(key, 0)))
            self.y = min(9, max(0, self.y + {1: -1, 2: 1}.get(key, 0)))
            if key == 5 and (self.x, self.y) in SWITCHES:
                self.on ^= {(self.x, self.y)}
        self.left -= key > 0
        # RULE
        if len(self.on) == len(SWITCHES):
            self.next_level()
        elif not self.left:
            self.lives -= 1
            self.begin() if self.lives else self.lose()
        if self.lives:
            self.paint()
        self.complete_action()
"""


@pytest.fixture
def studied(write_game):
    """The graph of a level once its memory has been studied."""

    def studied(source=SWITCHES):
        level = first_level(write_game(source=source), access=Access.ENGINE)
        level.lineup.run(3000)
        level._study_memory()
        return level.graph

    return studied


def end_of(graph, *route):
    return graph.walk(ROOT, route)[-1]


def test_the_clock_its_bar_and_the_history_are_no_part_of_a_state(studied):
    graph = studied()
    assert graph.lens.keyed_by == Key.MEMORY and set(graph.lens.variables) == {"x", "y", "on"}
    assert graph.lens.mask[60:, 4:48].all() and not graph.lens.mask[:60].any()
    assert end_of(graph, *(LEFT, RIGHT) * 20) == ROOT != end_of(graph, LEFT)
    assert graph[end_of(graph, *[RIGHT] * 6)].gauge == pytest.approx(255 * 90 / 96, abs=2)


def test_the_loss_of_a_life_is_a_dead_end(studied):
    graph = studied()
    graph.restart()
    assert [graph.step(ACT) for _ in range(96)] == [ROOT] * 95 + [DEAD]


def test_a_frame_that_is_drawn_late_is_the_games_own(studied):
    graph, chance = studied(), random.Random(0)
    assert not graph.lens.has_sprites
    Queue(graph, "breadth").run(3000)
    undrawn = [node for node in graph if not graph[node].is_drawn]
    assert len(undrawn) > len(graph) / 2
    for node in chance.sample(undrawn, 10):
        late = graph.grid(node)
        graph.stage.restart()
        *_, seen = map(graph.stage.step, graph.route_to(node))
        graph.restart()
        assert np.array_equal(late[~graph.lens.mask], seen.grid[~graph.lens.mask])


def test_a_painter_is_kept_if_a_rule_reads_what_it_painted(studied):
    rule = "if self.current_level.get_sprite_at(self.x, self.y).pixels[0, 0] == 3: self.lose()"
    assert studied(SWITCHES.replace("# RULE", rule)).lens.has_sprites


def test_a_phase_of_the_clock_counts_where_a_rule_asks_for_it(studied):
    graph = studied(
        SWITCHES.replace("# RULE", "if self.left % 3 == 0: self.y = max(0, self.y - 1)")
    )
    at_top = (UP,) * 3
    waits = [end_of(graph, *at_top, *[UP] * count) for count in range(4)]
    assert len(set(waits)) == 3 and waits[0] == waits[3]


def test_action_7_is_a_move_where_it_is_not_undo(studied):
    assert not studied().lens.undo_is_a_move
    jumping = SWITCHES.replace(
        "self.x, self.y, self.on = self.past.pop()", "self.x = (self.x + 5) % 10"
    )
    graph = studied(jumping)
    graph.expand(ROOT)
    assert graph.lens.undo_is_a_move and Action(7) in dict(graph.edges(ROOT))


def test_a_search_by_decisions_takes_far_fewer_steps_for_each_board(studied):
    def steps_a_board(**options):
        graph = studied()
        steps = graph.meter.budget.steps
        Queue(graph, "novelty", 0, Family.BOARD, **options).run(6000)
        return (graph.meter.budget.steps - steps) / len({graph[node].board for node in graph})

    assert steps_a_board(decides=True) < steps_a_board() / 2


def test_the_level_is_cleared_and_replays(write_game):
    routes, _ = search(
        write_game(source=SWITCHES), 60_000, "shortening", "proofs", access=Access.ENGINE
    )
    assert len(routes) == 1


def with_a_patrol(source=SWITCHES):
    """It goes round by itself in the top row of the picture, and touches nothing."""
    source = source.replace("# RULE", "self.phase = (self.phase + 1) % 4")
    patrol = "level.add_sprite(Sprite([[12]], name='patrol', x=12 + self.phase, y=0))"
    return source.replace("level.remove_all_sprites()", f"level.remove_all_sprites(); {patrol}")


def test_what_moves_by_itself_is_neither_pose_nor_board(studied):
    graph = studied(with_a_patrol())
    root, back = graph[ROOT], graph[later := end_of(graph, LEFT, RIGHT)]
    assert later != ROOT and (back.pose, back.board) == (root.pose, root.board)
    assert end_of(graph, *(LEFT, RIGHT) * 2) == ROOT


def test_what_goes_round_and_round_is_no_clock(studied):
    graph = studied(
        with_a_patrol()
        .replace("% 4", "% 12")
        .replace("x=12 + self.phase, y=0", "x=13, y=self.phase")
    )
    assert end_of(graph, LEFT, RIGHT) != ROOT == end_of(graph, *(LEFT, RIGHT) * 6)


def test_a_search_by_decisions_is_not_slowed_by_a_patrol(studied):
    def steps_for_all_boards(source):
        graph = studied(source.replace("== len(SWITCHES)", "> len(SWITCHES)").replace("96", "999"))
        steps, queue = (
            graph.meter.budget.steps,
            Queue(graph, "novelty", 0, Family.BOARD, decides=True),
        )
        while len({graph[node].board for node in graph}) < 100 and queue.run(2000):
            pass
        return graph.meter.budget.steps - steps

    assert steps_for_all_boards(with_a_patrol()) < 2 * steps_for_all_boards(SWITCHES)


@pytest.mark.parametrize("place", ["(self.x, self.y) == (3, 1)", "self.y < 2", "self.x < 2"])
def test_a_hazard_beside_the_start_is_not_taken_for_the_end_of_the_steps(studied, place):
    rule = f"if {place} and self.left % 5 == 0: self.left = 0"
    graph = studied(SWITCHES.replace("# RULE", rule))
    assert graph[end_of(graph, *[RIGHT] * 6)].gauge == pytest.approx(255 * 90 / 96, abs=2)


ECHO = """
from arcengine import ARCBaseGame, Camera, Level, Sprite


class Walk(ARCBaseGame):
    '''ACTION5 shows a sum over all moves so far, which no frame tells.'''

    def __init__(self):
        sprites = [Sprite([[9]], name="me"), Sprite([[8]], name="echo", y=7)]
        levels = [Level(sprites, grid_size=(8, 8))]
        super().__init__("walk", levels, Camera(), available_actions=[1, 2, 3, 4, 5])

    def on_set_level(self, level):
        self.moves = []

    def step(self):
        key, (me, echo) = self.action.id.value, self.current_level.get_sprites()
        if key == 5:
            echo.set_position(sum(self.moves) % 8, 7)
        elif key:
            self.moves.append(key)
            across, down = {3: -1, 4: 1}.get(key, 0), {1: -1, 2: 1}.get(key, 0)
            me.set_position((me.x + across) % 4, (me.y + down) % 4)
        self.complete_action()
"""


def test_a_record_of_the_moves_does_not_make_every_path_a_state(studied):
    graph = studied(ECHO)
    assert end_of(graph, RIGHT, DOWN) == end_of(graph, DOWN, RIGHT)


def test_the_route_of_a_cursor_is_shortened_to_the_least(write_game):
    easy = SWITCHES.replace("== len(SWITCHES)", "== 2")
    routes, _ = search(write_game(source=easy), 30_000, "proofs", access=Access.ENGINE)
    assert len(routes[0]) == 10  # Three steps to (5, 4), five on to (4, 0), and two presses.


COVERED = """
from arcengine import ARCBaseGame, Camera, Level, Sprite


class Walk(ARCBaseGame):
    '''A click turns a lamp in the far corner, which the walker can stand on.'''

    def __init__(self):
        sprites = [Sprite([[8]], name="lamp", x=62, y=62), Sprite([[9]], name="me", layer=1)]
        super().__init__("walk", [Level(sprites)], Camera(), available_actions=[1, 2, 3, 4, 6])

    def step(self):
        lamp, me = self.current_level.get_sprites()[:2]
        key = self.action.id.value
        me.move({3: -1, 4: 1}.get(key, 0), {1: -1, 2: 1}.get(key, 0))
        me.set_position(min(63, max(0, me.x)), min(63, max(0, me.y)))
        if key == 6:
            lamp.pixels[0, 0] ^= 4
        self.complete_action()
"""


def test_a_sprite_that_no_sample_shows_covered_counts_on_a_level_that_stands(write_game):
    level = first_level(write_game(source=COVERED), access=Access.ENGINE)
    for _ in range(LATE_STUDY):
        level.lineup.run(300)
        level._study_memory()
    on_it = (RIGHT, DOWN) * 62
    one, other = end_of(level.graph, *on_it), end_of(level.graph, Action(6), *on_it)
    assert one != other and np.array_equal(level.graph.grid(one), level.graph.grid(other))


CROWD = """
from arcengine import ARCBaseGame, Camera, Level, Sprite


class Thing:
    def __init__(self, n):
        self.cells = [n + i for i in range(20)]


class Walk(ARCBaseGame):
    '''ACTION5 makes forty things, or takes them away.'''

    def __init__(self):
        self.things = []
        sprites = [Sprite([[8]], name="lamp", x=62), Sprite([[9]], name="me", x=9, y=9)]
        super().__init__("walk", [Level(sprites)], Camera(), available_actions=[1, 2, 3, 4, 5])

    def step(self):
        lamp, me = self.current_level.get_sprites()[:2]
        key = self.action.id.value
        me.move({3: -1, 4: 1}.get(key, 0), {1: -1, 2: 1}.get(key, 0))
        me.set_position(min(20, max(0, me.x)), min(20, max(0, me.y)))
        if key == 5:
            self.things = [] if self.things else [Thing(n) for n in range(40)]
            lamp.set_position(62, len(self.things))
        self.complete_action()
"""


def test_a_new_object_has_one_fact_however_many_leaves_it_has(studied):
    graph = studied(CROWD)
    assert 40 <= graph[end_of(graph, ACT)].fact_count < 60


FALLER = """
from arcengine import ARCBaseGame, Camera, Level, Sprite


class Walk(ARCBaseGame):
    '''Keys move it sideways, and it drops a floor at each hole.'''

    def __init__(self):
        levels = [Level([Sprite([[9]], name="walker", x=15)], grid_size=(32, 32))]
        super().__init__("walk", levels, Camera(), available_actions=[3, 4])

    def step(self):
        walker = self.current_level.get_sprites()[0]
        x = min(31, max(0, walker.x + {3: -1, 4: 1}.get(self.action.id.value, 0)))
        walker.set_position(x, min(31, walker.y + (x == (27, 3)[walker.y % 2])))
        self.complete_action()
"""


def test_a_fall_changes_the_pose_though_few_walks_end_in_one(studied):
    graph = studied(FALLER)
    above, below = (graph[end_of(graph, *[RIGHT] * n, *[LEFT] * (n - 5))] for n in (5, 12))
    assert above.x == below.x == 20 and above.pose != below.pose
