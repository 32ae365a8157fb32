"""Searches that join what parts do alone, and that go by an animation."""

from searching import first_level

from planner.actions import Action
from planner.explore.searches import lineup
from planner.explore.searches.queues import Queue
from planner.explore.structures import ROOT, Family
from planner.findings import Access

PIECES = """
from arcengine import ARCBaseGame, Camera, Level, Sprite

HOMES = [(11, 2), (1, 10), (9, 11)]


class Walk(ARCBaseGame):
    '''The arrows move one of three pieces, and ACTION5 takes the next. Only a hit shows.'''

    def __init__(self):
        pieces = [Sprite([[8 + i]], name=f"piece{i}", x=5, y=4 + i) for i in range(3)]
        levels = [Level(pieces, grid_size=(16, 16))]
        super().__init__("walk", levels, Camera(), available_actions=[1, 2, 3, 4, 5])

    def on_set_level(self, level):
        self.pieces, self.turn = level.get_sprites(), 0
        level.add_sprite(mark := Sprite([[1]], name="mark", y=15))
        self.mark = mark

    def step(self):
        key, piece = self.action.id.value, self.pieces[self.turn]
        x, y = piece.x + {3: -1, 4: 1}.get(key, 0), piece.y + {1: -1, 2: 1}.get(key, 0)
        piece.set_position(min(11, max(0, x)), min(11, max(0, y)))
        self.turn = (self.turn + (key == 5)) % 3
        self.mark.set_position(self.turn, 15)
        if all(str((p.x, p.y)) == str(home) for p, home in zip(self.pieces, HOMES)):
            self.next_level()
        self.complete_action()
"""

PROGRAM = """
from arcengine import ARCBaseGame, Camera, Level, Sprite


class Walk(ARCBaseGame):
    '''The arrows set how far a robot runs when ACTION5 is pressed. It then goes back, unless it
    has stopped on the checkpoint. A sprite serves as the step bar.'''

    def __init__(self):
        sprites = [Sprite([[8 + i]], name=name, y=9 * i) for i, name in enumerate("RDB")]
        super().__init__("walk", [Level(sprites)], Camera(), available_actions=[3, 4, 5])

    def on_set_level(self, level):
        (self.robot, self.dial, self.bar), self.frame, self.home = level.get_sprites(), 0, 0

    def step(self):
        if not self.frame:
            self.bar.move(-1, 0)
        if self.action.id.value != 5:
            x = self.dial.x + {3: -1, 4: 1}.get(self.action.id.value, 0)
            self.dial.set_position(min(24, max(0, x)), 9)
            return self.complete_action()
        self.robot.set_position(self.home + min(self.frame, self.dial.x), 0)
        self.frame += 1
        if self.frame == 30:
            if self.robot.x == 41:
                self.next_level()
            self.home = 19 if self.robot.x == 19 else self.home
            self.robot.set_position(self.home, 0)
            self.frame = 0
            self.complete_action()
"""


def test_splicing_finds_the_shortest_route_in_the_sum_of_the_parts_states(write_game):
    level = first_level(write_game(source=PIECES), access=Access.ENGINE)
    graph = level.graph
    Queue(graph, "splicing", level.lineup.signals.win_check.number).run(100_000)
    assert len(graph.route) == (6 + 2) + (4 + 5) + (4 + 5) + 2
    assert len(graph) < 10 * 12 * 12  # Of some nine million.


def test_a_level_of_parts_that_stands_is_left_to_splicing_for_a_while(write_game, monkeypatch):
    monkeypatch.setattr(lineup, "LATE_STEPS", 10_000)
    monkeypatch.setattr(lineup, "SPLICING_STEPS", 60_000)
    wide = PIECES.replace("min(11, ", "min(63, ").replace("(16, 16)", "(64, 64)")
    unwinnable = wide.replace("(9, 11)]", "(9, 64)]")
    level = first_level(write_game(source=unwinnable), access=Access.ENGINE)

    def share_until(steps):
        total, spliced = level.spent.total(), level.spent["splicing"]
        while level.spent.total() < steps:
            level.lineup.take_turn()
        return (level.spent["splicing"] - spliced) / (level.spent.total() - total)

    assert share_until(10_000) < 0.3
    while not level.graph.head.has_parts:
        level.lineup.take_turn()
    level.lineup.take_turn()
    while level.lineup.alternation.current.method != "splicing":
        level.lineup.take_turn()
    start = level.spent.total()
    assert share_until(start + 20_000) > 0.6
    share_until(start + 90_000)
    assert share_until(start + 110_000) < 0.3


def test_a_sweep_by_the_places_that_a_sprite_passes_takes_a_checkpoint(write_game):
    graph = first_level(write_game(source=PROGRAM), access=Access.ENGINE).graph
    assert graph.stage.insight.submit == Action(5)
    graph.walk(ROOT, (Action(4),) * 17)
    variables = graph.head.variables.items[: graph.head.variables.count]
    assert sum(each.name < 0 for each in variables) == 29  # The robot's frames, and not the bar's.
    Queue(graph, "sweeps", 0, Family.PASSING, is_quick=True).run(5000)
    assert graph.route == (*[Action(4)] * 19, Action(5), *[Action(4)] * 3, Action(5))
