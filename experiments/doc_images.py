"""Make the pictures in docs/images from a fresh solve of the bundled games. Needs chromium."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import planner
from planner.cli.inspect import inspect

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def photograph(report: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 930})
        page.goto(report.as_uri())
        page.screenshot(path=IMAGES / "report.png")
        page.goto(f"{report.as_uri()}#push-v1/4")
        page.locator(".graph .ours").nth(7).click()
        page.screenshot(path=IMAGES / "player.png", full_page=True)


def main() -> None:
    with TemporaryDirectory() as folder:
        run = Path(folder) / "bundled"
        planner.solve(out=run, settings=planner.Settings(seconds=None, steps=50_000), jobs=1)
        shutil.copy(*planner.export(run / "floe-v1", "gif", folder).files, IMAGES / "solve.gif")
        inspect("lamp", out=run / "inspect.png", run=run, level=3)
        shutil.copy(run / "inspect.png", IMAGES)
        photograph(*planner.report(run, run / "report.html").files)


if __name__ == "__main__":
    main()
