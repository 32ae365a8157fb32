"""Runs an agent of the ARC-AGI-3-Agents framework, which need not be imported for that."""

from collections.abc import Callable
from typing import Any

from arcengine import FrameDataRaw, GameAction

from planner.actions import CLICK, Action, Observation, Status
from planner.runs.agents.loading import OwnAgent
from planner.runs.simulator import as_action
from planner.worlds.simulator.shadowed import ShadowedSession
from planner.worlds.toolkit import GAME_ACTIONS, arc_agi

type Send = Callable[[Action, object], Observation]


class _Environment:
    """The agent's `arc_env`. Like a server's, it shows neither the game's code nor baselines."""

    def __init__(self, game_id: str, session: ShadowedSession, send: Send) -> None:
        self._session, self._send = session, send
        self.info = self.environment_info = arc_agi.EnvironmentInfo(game_id=game_id)

    @property
    def observation_space(self) -> FrameDataRaw:
        return self._session.reply

    @property
    def action_space(self) -> list[GameAction]:
        return [GAME_ACTIONS[number] for number in self._session.last.available]

    def reset(self) -> FrameDataRaw | None:
        return self.step(GameAction.RESET)

    def step(
        self, action: GameAction, data: dict[str, Any] | None = None, reasoning: Any = None
    ) -> FrameDataRaw | None:
        cell = [(data or {}).get(axis) for axis in "xy"]
        if isinstance(reasoning, dict) and [*reasoning] == ["text"]:  # It wraps a bare string so.
            reasoning = reasoning["text"]
        seen = self._send(as_action((CLICK, *cell) if action.value == CLICK else action), reasoning)
        return None if seen.status is Status.RAISED else self._session.reply


def run_framework_agent(
    agent: OwnAgent, game_id: str, session: ShadowedSession, send: Send, max_actions: int
) -> None:
    """The agent's own `main` drives the play, so that all of its overrides take effect."""
    player = agent.make(
        card_id="local",
        game_id=game_id,
        agent_name=agent.name,
        ROOT_URL="",
        record=False,
        arc_env=_Environment(game_id, session, send),
        tags=[],
    )
    player.MAX_ACTIONS = max_actions
    try:
        player.main()
    finally:
        player.cleanup()
