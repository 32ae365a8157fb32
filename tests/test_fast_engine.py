"""The fast classes against the engine's own, on random scenes."""

import copy
import random

import arcengine
import numpy as np
import pytest

from planner.worlds.simulator.fast.camera import Camera
from planner.worlds.simulator.fast.copying import deepcopy
from planner.worlds.simulator.fast.level import Level
from planner.worlds.simulator.fast.sprite import Sprite


def scene(seed, sprite_class):
    rng = random.Random(seed)
    sprites = []
    for index in range(12):
        shape = rng.choice([2, 4, 6]), rng.choice([2, 4, 8])
        scale = rng.choice([1, 1, 1, 2, 3, -1])
        colours = [-1, -1, 0, 3, 9, 15] + [-2] * (scale > 0)
        sprite = sprite_class(
            np.reshape(rng.choices(colours, k=shape[0] * shape[1]), shape),
            name=str(index),
            x=rng.randint(-6, 14),
            y=rng.randint(-6, 14),
            layer=rng.randint(-1, 1),
            scale=scale,
            rotation=rng.choice([0, 90, 180, 270]),
            mirror_ud=rng.random() < 0.3,
            mirror_lr=rng.random() < 0.3,
            blocking=rng.choice(list(arcengine.BlockingMode)),
            visible=rng.random() < 0.8,
            collidable=rng.random() < 0.8,
            tags=[rng.choice("ab")],
        )
        # Games assign views, and arrays of any type.
        sprite.pixels = rng.choice([sprite.pixels.T, sprite.pixels.astype(int), sprite.pixels])
        sprites.append(sprite)
    return sprites


def answers(seed, sprite_class, level_class, camera_class):
    rng = random.Random(seed)
    sprites = scene(seed, sprite_class)
    level = level_class(sprites)
    camera = camera_class(*(rng.randint(-3, 3) for _ in "xy"), *rng.sample(range(1, 65), 2), 1, 2)
    cells = [(rng.randint(-2, 16), rng.randint(-2, 16)) for _ in range(30)]
    ways = [(None, False), ("a", False), (None, True)]
    return {
        "frame": camera.render(sprites).tolist(),
        "empty frame": camera.render([]).tolist(),
        "images": [(s.width, s.height, s.render().tolist()) for s in sprites],
        "hits": [a.collides_with(b, m) for a in sprites for b in sprites for m in (False, True)],
        "at": [getattr(level.get_sprite_at(*c, *w), "name", None) for c in cells for w in ways],
        "tagged": [s.name for s in level.get_sprites_by_tag("a") + level.get_sprites_by_name("3")],
        "clones": [repr(vars(s)) for s in level.clone().get_sprites()],
        "merged": sprites[0].merge(sprites[1]).render().tolist(),
        "recoloured": [repr(s.color_remap(rng.choice([None, 3, -1]), 7).pixels) for s in sprites],
    }


@pytest.mark.parametrize("seed", range(60))
def test_fast_classes_answer_as_the_engine_does(seed):
    engine = answers(seed, arcengine.Sprite, arcengine.Level, arcengine.Camera)
    assert answers(seed, Sprite, Level, Camera) == engine


def test_a_rendered_image_is_the_callers_own():
    sprite = Sprite([[1, 2]], rotation=180)
    sprite.render().fill(0)
    assert sprite.pixels.tolist() == [[1, 2]]


def test_a_layer_too_large_for_the_kernel_is_still_drawn():
    assert Camera().render([Sprite([[7]], layer=10**12)])[0, 0] == 7


def test_sprites_that_kernels_cannot_read_take_the_engines_way():
    one, other = Sprite([[1, 1]], blocking=arcengine.BlockingMode.BOUNDING_BOX), Sprite([[2]], x=1)
    other.pixels = other.pixels.astype(np.int16)
    assert one.collides_with(other) and Level([other]).get_sprite_at(1, 0) is other
    assert Level([one]).get_sprite_at(0.5, 0) is one
    assert Camera().render([one, other])[0, :3].tolist() == [1, 2, 5]


@pytest.mark.parametrize("value", [3, (1, (2, "a")), [(1, 2), None], [([],)], ([1],), {1: [2]}])
def test_deepcopy_shares_what_the_real_one_shares(value):
    def shared(twin, original):
        inner = zip(twin, original, strict=True) if isinstance(twin, list | tuple) else ()
        return [twin is original, *(shared(*pair) for pair in inner)]

    assert deepcopy(value) == value
    assert shared(deepcopy(value), value) == shared(copy.deepcopy(value), value)
