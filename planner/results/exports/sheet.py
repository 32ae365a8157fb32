"""A frame four times over: plain, and with its counter mask, its objects and its ranked clicks."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from planner.actions import SIZE, Action, Grid
from planner.results.exports.palette import picture
from planner.vision.counters import Mask
from planner.vision.objects import Objects

SCALE, GAP, TITLE_HEIGHT = 8, 16, 34
PANEL = SIZE * SCALE
NUMBERED_CLICKS = 20
PAPER, MARK = "#181B22", "#00FFFF"  # No game can draw in either.


def draw_sheet(
    title: str, grid: Grid, mask: Mask, objects: Objects, clicks: Sequence[Action]
) -> Image.Image:
    frame = picture(grid, SCALE).convert("RGB")
    dimmed = Image.blend(frame, Image.new("RGB", frame.size, PAPER), 0.5)
    panels = {
        title: frame,
        f"Counter mask: {np.count_nonzero(mask)} cells": _tint(dimmed, _enlarge(mask)),
        f"Objects: {len(objects.area)}": _outline(dimmed, objects),
        f"Click candidates, best first: {len(clicks)}": _mark_clicks(dimmed, clicks),
    }
    width, height = PANEL + GAP, PANEL + TITLE_HEIGHT
    sheet = Image.new("RGB", (2 * width + GAP, 2 * height + GAP), PAPER)
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(18)
    for index, (caption, panel) in enumerate(panels.items()):
        left, top = GAP + index % 2 * width, TITLE_HEIGHT + index // 2 * height
        draw.text((left, top - 8), caption, "white", font, anchor="ls")
        draw.rectangle((left - 1, top - 1, left + PANEL, top + PANEL), outline="gray")
        sheet.paste(panel, (left, top))
    return sheet


def _enlarge(cells: np.ndarray) -> np.ndarray:
    return cells.repeat(SCALE, axis=0).repeat(SCALE, axis=1)


def _tint(image: Image.Image, pixels: np.ndarray) -> Image.Image:
    return Image.composite(Image.new("RGB", image.size, MARK), image, Image.fromarray(pixels))


def _outline(image: Image.Image, objects: Objects) -> Image.Image:
    labels = np.pad(_enlarge(objects.labels), ((0, 1), (0, 1)), mode="edge")
    here = labels[:-1, :-1]
    return _tint(image, (here != labels[1:, :-1]) | (here != labels[:-1, 1:]))


def _mark_clicks(image: Image.Image, clicks: Sequence[Action]) -> Image.Image:
    image = image.copy()
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(13)
    for rank, click in reversed(list(enumerate(clicks, 1))):
        centre = ((click.x + 0.5) * SCALE, (click.y + 0.5) * SCALE)
        draw.circle(centre, 10 if rank <= NUMBERED_CLICKS else 3, MARK, "black")
        if rank <= NUMBERED_CLICKS:
            draw.text(centre, str(rank), "black", font, anchor="mm")
    return image
