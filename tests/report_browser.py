"""Fixtures that open a report as a file in Chromium, or in the browser that ARC_BROWSER names.

The tests import it before pytest loads it as a plugin, hence PYTEST_DONT_REWRITE.
"""

import json
import os
import shutil

import numpy as np
import pytest
from arc_agi.rendering import frame_to_rgb_array
from par_runs import save_par
from playwright.sync_api import expect, sync_playwright
from report_runs import save_floe_with_intents, save_imported, save_stuck_maze

from planner import report
from planner.worlds.catalog.lookup import find_game
from planner.worlds.toolkit import LocalSession

BROWSER = os.environ.get("ARC_BROWSER", "chromium")
expect.set_options(timeout=30_000)

CELL_COLOURS = """() => {
    const context = document.querySelector(".screen").getContext("2d");
    const { data } = context.getImageData(0, 0, 768, 768);
    const start = (cell) => 4 * (768 * (12 * (cell >> 6) + 2) + 12 * (cell % 64) + 2);
    return JSON.stringify(Array.from({ length: 4096 }, (_, cell) =>
        [...data.subarray(start(cell), start(cell) + 3)]));
}"""


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which(BROWSER)):
        pytest.skip(f"no {BROWSER} on the PATH")
    with sync_playwright() as playwright:
        if "firefox" in BROWSER:
            yield playwright.firefox.launch(executable_path=program, channel="moz-firefox")
        else:
            yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def mixed_report(tmp_path_factory):
    run = tmp_path_factory.mktemp("run")
    save_par(run, "lamp-v1")
    save_stuck_maze(run)
    save_floe_with_intents(run)
    [file] = report(run, run / "report.html").files
    return file


@pytest.fixture(scope="module")
def two_runs(tmp_path_factory):
    """A search that stored no best state or clear times, and two imported plays."""
    folder = tmp_path_factory.mktemp("runs")
    save_par(folder / "old", "maze-v1", levels=2, provenance=["a hint for level 2"])
    save_imported(folder / "people")
    [file] = report([folder / "old", folder / "people"], folder / "report.html").files
    return file


@pytest.fixture
def visit(browser):
    """Open a report offline. A script error, or a request for anything else, fails the test."""
    contexts, faults = [], []

    def open_page(file, address="", **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("request", lambda r: r.url.startswith(file.as_uri()) or faults.append(r.url))
        page.goto(file.as_uri() + address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults, faults


def screen(page):
    return np.array(json.loads(page.evaluate(CELL_COLOURS))).reshape(64, 64, 3)


def colours_after(name, actions):
    session = LocalSession(find_game(name))
    for action in actions:
        session.step(action)
    return frame_to_rgb_array(0, session.last.grid, scale=1)


def reported(run):
    [file] = report(run, run / "report.html").files
    return file
