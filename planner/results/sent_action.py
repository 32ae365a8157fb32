"""One action, in the spellings that recordings and route files have for it."""

import json
import re
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from planner.actions import CLICK, SIZE, UNDO, Action
from planner.worlds.toolkit import GAME_ACTIONS

ACTION_IDS = {action.name: number for number, action in GAME_ACTIONS.items()}
PRINTED_CLICK = re.compile(r"\s*(\w+)\s*\(\s*(\d+)\s*,\s*(\d+)\s*\)\s*")


def _number(value: Any) -> Any:
    return ACTION_IDS.get(value.strip().upper(), value) if isinstance(value, str) else value


def _known(value: Any) -> Any:
    number = _number(value)
    if isinstance(number, bool) or (isinstance(number, str) and not number.strip()[:1].isdigit()):
        raise ValueError(
            f"should be an action's id or name, such as 4 or ACTION4, not {value!r:.40}"
        )
    return number


class SentAction(BaseModel):
    """`4`, `"ACTION4"`, `[6, x, y]`, `"ACTION6(x,y)"`, or an object with `id` or `action`."""

    id: Annotated[int, BeforeValidator(_known), Field(ge=0, le=UNDO.id)]
    x: int | None = Field(default=None, ge=0, lt=SIZE)
    y: int | None = Field(default=None, ge=0, lt=SIZE)
    game_id: str | None = None
    data: dict[str, Any] | None = None
    reasoning: Any = None

    @model_validator(mode="before")
    @classmethod
    def _from_any_spelling(cls, value: Any) -> Any:
        return _as_object(value)

    @property
    def lacks_cell(self) -> bool:
        return self.id == CLICK and None in (self.x, self.y)

    @property
    def reasoning_text(self) -> str:
        if isinstance(self.reasoning, str) or not self.reasoning:
            return self.reasoning or ""
        return json.dumps(self.reasoning, ensure_ascii=False, indent=1)

    @property
    def action(self) -> Action:
        return Action(self.id, self.x or 0, self.y or 0)


def _as_object(value: Any) -> dict[str, Any]:
    if isinstance(value, str) and (click := PRINTED_CLICK.fullmatch(value)):
        value = list(click.groups())
    if isinstance(value, list):
        return _from_list(value)
    if not isinstance(value, dict):
        return {"id": value}
    if "id" not in value and "action" in value:
        inner = _as_object(value["action"])
        value = {"id": None} | value | {k: v for k, v in inner.items() if v is not None}
    data = value["data"] if isinstance(value.get("data"), dict) else {}
    fields: dict[str, Any] = value | {
        name: data[name] for name in ("x", "y", "game_id", "reasoning") if name in data
    }
    is_click = _number(value.get("id")) in (CLICK, str(CLICK))
    return fields if is_click else fields | {"x": None, "y": None}


def _from_list(parts: list[Any]) -> dict[str, Any]:
    """Any longer list may be a level's actions, and must not be read as its first alone."""
    match parts:
        case [kind] | [kind, 0, 0] if _number(kind) != CLICK:
            return {"id": kind}
        case [kind, x, y] if _number(kind) in (CLICK, str(CLICK)):
            return {"id": kind, "x": x, "y": y}
    raise ValueError("a list stands for one click, as [6, x, y]")
