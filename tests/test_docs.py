"""Runs the code blocks of the README and the docs, page by page, on small training budgets."""

import re
import shlex

import pytest

from pacjax.cli import main
from pacjax.games import GAMES
from pacjax.runs import config
from pacjax.view.window import Window
from tests.helpers import ROOT

PAGES = [
    page for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))] if "```" in page.read_text()
]
SHORT = {"steps": 1000, "minutes": None, "generations": None, "max_steps": 20, "hidden": (8,), "num_envs": 32}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_code_block_runs(page, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train").symlink_to(ROOT / "train")
    overlaid = config.overlaid
    monkeypatch.setattr(config, "overlaid", lambda base, changes: overlaid(base, changes) | SHORT)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(Window, "run", lambda window: window.update(1))
    monkeypatch.setattr("pacjax.training._REPLAY_FRAMES", 2)
    games, names = dict(GAMES), {}
    request.addfinalizer(lambda: [GAMES.pop(name) for name in GAMES.keys() - games])
    for language, title, code in re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```", page.read_text(), re.M | re.S):
        if title:  # a file for later blocks to use
            (tmp_path / title).write_text(code)
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)
        else:
            assert language == "sh", f"a block in {page.name} that nothing runs"
            for line in code.splitlines():
                # .ci/run installs as the README says; here only the pacjax command of such a line is run.
                program, *args = shlex.split(line.split("&&")[-1], comments=True)
                assert program.endswith("pytest") or (program.endswith("pacjax") and main(args) == 0), line
