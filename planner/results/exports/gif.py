"""A solution as an animated GIF, with a caption and its clicks marked."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont, ImageOps

from planner.actions import CLICK, SIZE, Action, Grid
from planner.files import SIGNATURE
from planner.results.exports.footage import Take, thin
from planner.results.exports.palette import BLACK, GREY, WHITE, picture

FRAME_LIMIT = 1000
"""A longer play becomes a time-lapse."""
SCALE, CAPTION_HEIGHT = 5, 24
ANIMATION_MS, ACTION_MS, PAUSE_MS = 50, 180, 700


class Still(NamedTuple):
    grid: Grid
    milliseconds: int
    caption: str
    action: Action | None = None


def write_gif(takes: Iterable[Take], path: Path) -> None:
    stills = thin([still for take in takes for still in _stills(take)], FRAME_LIMIT)
    images = map(_draw, stills)
    durations = [still.milliseconds for still in stills]
    next(images).save(
        path, save_all=True, append_images=images, duration=durations, loop=0, comment=SIGNATURE
    )


def _stills(take: Take) -> Iterator[Still]:
    if take.shots:
        remark = ", not counted" * (take.is_beaten and not take.cleared)
        yield Still(take.start, PAUSE_MS, f"Level {take.level}{remark}")
    for number, shot in enumerate(take.shots, 1):
        caption = f"Level {take.level}   {number} / {len(take.shots)}"
        for grid in shot.frames[:-1]:
            yield Still(grid, ANIMATION_MS, caption, shot.action)
        rest = PAUSE_MS if number == len(take.shots) else ACTION_MS
        yield Still(shot.frames[-1], rest, caption, shot.action)


def _draw(still: Still) -> Image.Image:
    image = ImageOps.expand(picture(still.grid, SCALE), (0, 0, 0, CAPTION_HEIGHT), GREY)
    draw = ImageDraw.Draw(image)
    font, middle = ImageFont.load_default(16), SIZE * SCALE + CAPTION_HEIGHT // 2
    draw.text((8, middle), still.caption, WHITE, font, anchor="lm")
    if still.action:
        draw.text((image.width - 8, middle), str(still.action), WHITE, font, anchor="rm")
    if still.action and still.action.id == CLICK:
        centre = ((still.action.x + 0.5) * SCALE, (still.action.y + 0.5) * SCALE)
        draw.circle(centre, 12, outline=BLACK, width=6)
        draw.circle(centre, 10, outline=WHITE, width=2)
    return image
