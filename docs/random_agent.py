"""planner play --agent docs/random_agent.py:RandomAgent"""

import random

from planner import Action, Status


class RandomAgent:
    def __init__(self, seed):
        self.chance = random.Random(seed)

    def choose(self, seen):
        if seen.status is Status.DEAD:
            self.reasoning = "The attempt is lost, so I start the level again."
            return Action(0)
        self.reasoning = ""
        kind = self.chance.choice(seen.available)
        if kind == 6:
            return Action(6, self.chance.randrange(64), self.chance.randrange(64))
        return Action(kind)
