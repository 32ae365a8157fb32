import re

import numpy as np
import pytest
from par_runs import save_par
from PIL import Image

from planner import PlannerError
from planner.cli.inspect import inspect
from planner.results.exports.sheet import GAP, PANEL, SCALE, TITLE_HEIGHT


def marked_cells(file, column, row):
    """The cells of one panel that hold some of the marking colour."""
    left, top = GAP + column * (PANEL + GAP), TITLE_HEIGHT + row * (PANEL + TITLE_HEIGHT)
    with Image.open(file) as image:
        panel = np.array(image)[top : top + PANEL, left : left + PANEL]
    return (panel == (0, 255, 255)).all(axis=2).reshape(64, SCALE, 64, SCALE).any(axis=(1, 3))


def test_it_draws_the_step_bar_the_lamps_and_their_clicks(cli, tmp_path):
    lines = cli("inspect", "LAMP").stdout.splitlines()
    assert lines[0] == "lamp-v1, level 1"
    assert lines[2].endswith("y 63-63")
    file = tmp_path / "lamp-v1-level-1.png"
    assert not marked_cells(file, 0, 0).any()
    assert set(np.nonzero(marked_cells(file, 1, 0))[0]) == {63}
    assert marked_cells(file, 0, 1)[25, 14] and not marked_cells(file, 0, 1)[31, 14]
    assert marked_cells(file, 1, 1)[30, [14, 31, 48]].all()


@pytest.mark.parametrize(("cleared", "asked", "shown"), [(2, None, 3), (2, 2, 2), (4, None, 4)])
def test_a_run_reaches_later_levels(tmp_path, capsys, cleared, asked, shown):
    save_par(tmp_path, "floe-v1", levels=cleared)
    inspect("floe", out=tmp_path / "new/floe.png", run=tmp_path, level=asked)
    assert capsys.readouterr().out.startswith(f"floe-v1, level {shown}\n")


@pytest.mark.parametrize(
    ("name", "level", "file", "message"),
    [
        ("floe", 3, "a.png", "give a --run that clears level 2"),
        ("floe", 5, "a.png", "has no level 5: the last is 4"),
        ("hush", 1, "a.png", "no solution for hush-v1"),
        ("flow", 1, "a.png", "nearest: floe"),
        ("floe", 1, "a.txt", "must end in .png"),
        ("floe", 1, "floe-v1/solution.json/a.png", "cannot write"),
    ],
)
def test_bad_arguments_get_one_line(tmp_path, name, level, file, message):
    save_par(tmp_path, "floe-v1", levels=1)
    with pytest.raises(PlannerError, match=message):
        inspect(name, out=tmp_path / file, run=tmp_path, level=level)


def test_it_says_which_search_won_a_level_and_the_shares(cli):
    cli("solve", "maze", "--steps", 3000, "--level", 1, "--out", "run")
    lines = cli("inspect", "maze", "--run", "run", "--level", 1).stdout
    assert re.search(r"searches +won by \w+.*; steps went to \w+ \d+%", lines)
