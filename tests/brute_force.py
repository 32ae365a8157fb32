"""Distances in the bundled games, found by trying every move on copies of the unmodified game."""

import copy
import random

import networkx
from pars import PAR_ROUTES

from planner.actions import CLICK, UNDO, Action
from planner.checking.entry import EnteredLevel, FreshPlay
from planner.engine.analysis.adviser import Adviser
from planner.worlds.catalog.lookup import find_game

GOAL = "goal"


class BruteForce:
    """Its graph leaves out the step bar, so each way is played to see whether the bar lasts."""

    def __init__(self, name, index=0):
        self.routes, self.index = PAR_ROUTES[name][:index], index
        self.start = FreshPlay(EnteredLevel(find_game(name), 0, tuple(self.routes)))
        offered, level = self.start.game._available_actions, self.start.game.current_level
        self.moves = [Action(number) for number in offered if number not in (CLICK, UNDO.id)]
        if CLICK in offered:
            lamps = level.get_sprites_by_name("lamp")
            self.moves = [Action(CLICK, 0, 0), *(Action(CLICK, s.x + 6, s.y + 6) for s in lamps)]
        self.graph, queue = networkx.DiGraph(), [self.start]
        while queue:
            key = self.key(play := queue.pop(0))
            for move in self.moves:
                if not (child := self.after(play, move)).lost:
                    queue += [child] * (self.key(child) not in self.graph and self.is_on(child))
                    self.graph.add_edge(key, self.key(child), move=move)
        self.ways = networkx.shortest_path(self.graph, target=GOAL)

    def is_on(self, play):
        return not play.lost and play.game._score == self.index

    def after(self, play, *actions):
        play = copy.deepcopy(play)
        for action in actions:
            if self.is_on(play):
                play.step(action)
        return play

    def key(self, play):
        sprites = play.game.current_level.get_sprites()
        shown = tuple((s.x, s.y, s.is_visible, s.pixels.tobytes()) for s in sprites)
        return GOAL if play.game._score > self.index else (shown, vars(play.game).get("locked"))

    def distance(self, play):
        if play.lost or not (way := self.ways.get(self.key(play))):
            return None
        moves = [self.graph.edges[edge]["move"] for edge in networkx.utils.pairwise(way)]
        return len(moves) if self.key(self.after(play, *moves)) == GOAL else None


def random_positions(brute, route, count, longest):
    """Every position along `count` plays, each of which leaves `route` for random moves."""
    chance, found = random.Random(0), {}
    for _ in range(count):
        walk = (*route[: chance.randrange(len(route))], *chance.choices(brute.moves, k=longest))
        play = brute.start
        for done, action in enumerate(walk):
            if brute.is_on(play):
                found[walk[:done]], play = play, brute.after(play, action)
    return found


def judge_advice(name, index, count, longest, steps):
    """The certainty given to each of some positions, and whether brute force bears it out."""
    brute = BruteForce(name, index)
    positions = random_positions(brute, PAR_ROUTES[name][index], count, longest)
    advised = Adviser(find_game(name), 0).advise(brute.routes, list(positions), [], steps)
    for play, advice in zip(positions.values(), advised, strict=True):
        yield advice.certainty, not advice.is_proved or _is_right(brute, play, advice)


def _is_right(brute, play, advice):
    if advice.distance is None or advice.distance != brute.distance(play):
        return advice.distance == brute.distance(play)
    children = [brute.after(play, move) for move in brute.moves]
    best = {brute.key(each) for each in children if brute.distance(each) == advice.distance - 1}
    return best == {brute.key(brute.after(play, action)) for action in advice.best}
