"""The examples on the pages about plays, reports, files and the explorer, run in order."""

import re
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[1] / "docs"


@pytest.mark.parametrize("page", ["plays.md", "reports.md", "formats.md", "explorer.md"])
def test_the_examples_of_a_page_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples, names = re.findall(r"```(sh|python)\n(.*?)```", (DOCS / page).read_text(), re.S), {}
    assert examples
    for language, text in examples:
        if language == "python":
            exec(text, names)
            continue
        for words in map(shlex.split, text.splitlines()):
            match words:
                case ["echo", line, ">", file]:
                    Path(file).write_text(line)
                case _:
                    assert words[0] == "planner" and cli(*words[1:]).stdout
