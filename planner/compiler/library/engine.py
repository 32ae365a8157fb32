"""arcengine is compiled from its own source. Here are its pydantic models, and quicker ways to do
what a step spends most of its time on. Each of those hands an unusual case back to the engine."""

import importlib.metadata
import os
from collections.abc import Callable
from typing import Any

from arcengine import ActionInput, Camera, FrameData, FrameDataRaw, GameAction, Level, Sprite
from arcengine.enums import ComplexAction, SimpleAction
from pydantic import BaseModel

from planner.compiler.library.registry import Original, Pure, c, reads_state, replaces

KNOWN_VERSIONS = ("0.9.3",)
"""Those whose drawing and collisions sprite.c and camera.c repeat."""
MODELS = ActionInput, FrameData, FrameDataRaw, SimpleAction, ComplexAction

_getenv = Pure(os.getenv)


@replaces(os.getenv)
def get_environment(key: Any, default: Any = None) -> Any:
    """The planner plays by the toolkit's usual rules, in which a RESET may restart the game."""
    return "false" if key == "ONLY_RESET_LEVELS" else _getenv(key, default)


def _model_state(model: BaseModel) -> dict[str, Any]:
    return dict(model.__pydantic_private__ or {})


def _model_maker(cls: Any) -> Callable[..., Any]:
    defaults = {**vars(cls()), **_model_state(cls())}

    def make(**fields: Any) -> Any:
        made = c.new_blank(cls)
        for name, default in defaults.items():
            value = fields.get(name, default)
            is_copied = type(value) is list or type(value) is dict
            c.set_unhooked(made, name, c.shallow_copy(value) if is_copied else value)
        return made

    return make


for _cls in MODELS:
    reads_state(_cls, *_cls.model_fields)(_model_state)
for _cls in FrameData, FrameDataRaw:
    replaces(_cls)(_model_maker(_cls))


@replaces(ActionInput)
def new_action(*, id: Any = GameAction.RESET, data: Any = None, reasoning: Any = None) -> Any:
    made = c.new_blank(ActionInput)
    made.id = id if type(id) is GameAction else GameAction.from_id(id)
    made.data, made.reasoning = {} if data is None else c.dict_copy(data), reasoning
    return made


@replaces(vars(BaseModel)["__getattr__"])
def no_such_field(_: Any, name: Any) -> None:
    raise AttributeError(name)


def _speeds_up[F: Callable[..., Any]](original: Any) -> Callable[[F], F]:
    is_known = importlib.metadata.version("arcengine") in KNOWN_VERSIONS
    return replaces(*[original] * is_known)


_width, _height = Original(vars(Sprite)["width"].fget), Original(vars(Sprite)["height"].fget)
_collides, _sprite_at = Original(Sprite.collides_with), Original(Level.get_sprite_at)
_by_tag, _by_name = Original(Level.get_sprites_by_tag), Original(Level.get_sprites_by_name)
_clone, _is_visible = Original(Sprite.clone), Original(vars(Sprite)["is_visible"].fget)
_view = Original(getattr(Camera, "_raw_render", None))  # type: ignore[arg-type]
_frame = Original(Camera.render)


@_speeds_up(_width.target)
def width(self: Any) -> Any:
    found = c.sprite_extent(self, 1)
    return _width(self) if found is NotImplemented else found


@_speeds_up(_height.target)
def height(self: Any) -> Any:
    found = c.sprite_extent(self, 0)
    return _height(self) if found is NotImplemented else found


@_speeds_up(_is_visible.target)
def is_visible(self: Any) -> Any:
    found = c.sprite_is_visible(self)
    return _is_visible(self) if found is NotImplemented else found


@_speeds_up(Sprite.collides_with)
def collides_with(self: Any, other: Any, ignoreMode: Any = False) -> Any:
    found = c.sprites_collide(self, other, ignoreMode)
    return _collides(self, other, ignoreMode) if found is NotImplemented else found


@_speeds_up(Sprite.clone)
def clone(self: Any, new_name: Any = None) -> Any:
    made = c.sprite_clone(self, Sprite) if new_name is None else NotImplemented
    return _clone(self, new_name) if made is NotImplemented else made


@_speeds_up(Level.get_sprite_at)
def sprite_at(self: Any, x: Any, y: Any, tag: Any = None, ignore_collidable: Any = False) -> Any:
    in_order = None if self._need_sort else self._sorted_sprites
    if in_order is None or len(in_order) != len(self._sprites):
        in_order = c.sprites_from_top(self._sprites)
        if in_order is not NotImplemented:
            self._sorted_sprites, self._need_sort = in_order, False
    found = c.sprite_at(in_order, x, y, tag, ignore_collidable)
    return _sprite_at(self, x, y, tag, ignore_collidable) if found is NotImplemented else found


@_speeds_up(Level.get_sprites_by_tag)
def sprites_by_tag(self: Any, tag: Any) -> Any:
    found = c.sprites_with_tag(self._sprites, tag)
    return _by_tag(self, tag) if found is NotImplemented else found


@_speeds_up(Level.get_sprites_by_name)
def sprites_by_name(self: Any, name: Any) -> Any:
    found = c.sprites_with_name(self._sprites, name)
    return _by_name(self, name) if found is NotImplemented else found


@_speeds_up(_view.target)
def view(self: Any, sprites: Any) -> Any:
    found = c.camera_view(self, sprites)
    return _view(self, sprites) if found is NotImplemented else found


@_speeds_up(Camera.render)
def render(self: Any, sprites: Any) -> Any:
    frame = c.camera_frame(self, sprites)
    if frame is NotImplemented:
        return _frame(self, sprites)
    for interface in self._interfaces:
        frame = interface.render_interface(frame)
    return frame
