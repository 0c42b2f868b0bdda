"""The window on a virtual screen, under real key presses."""

import os
import shutil
import subprocess
import time

import numpy as np
import pygame
import pytest

from pacjax.cli import main
from pacjax.games import GAMES
from pacjax.view.sitting import Sitting
from pacjax.view.window import Window
from tests.helpers import SMALL

needs_x = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


@pytest.fixture(scope="module")
def display():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "800x600x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
            patch.setenv("SDL_VIDEODRIVER", "x11")
            pygame.quit()  # an earlier test may have left another driver running
            yield
        pygame.quit()
        server.terminate()


def press(window, key):
    """False if that closes the window. No game time passes."""
    subprocess.run(["xdotool", "mousemove", "400", "300", "key", key], check=True)  # focus follows the mouse
    deadline = time.monotonic() + 10
    while not pygame.event.get(pygame.KEYUP):
        assert time.monotonic() < deadline, f"{key} never arrived"
        time.sleep(0.01)
    return window.update(0)


def picture(window):
    return pygame.surfarray.array3d(window.screen)


@needs_x
@pytest.mark.parametrize("game", GAMES)
def test_a_person_plays_pauses_abandons_and_leaves(display, game):
    window = Window(sitting := Sitting(game, max_steps=3, **SMALL[game]))
    window.update(1)
    at_first = picture(window)
    assert sitting.outcome.steps == 0

    press(window, "Right")
    window.update(0.01)
    assert sitting.outcome.steps == 1 and (picture(window) != at_first).any()
    press(window, "space")
    window.update(1)
    assert sitting.outcome.steps == 1
    press(window, "q")
    assert sitting.outcome.steps == 0

    press(window, "w")
    for _ in range(9):
        window.update(1)
    assert sitting.outcome.done
    press(window, "space")
    assert sitting.outcome.steps == 0 and not press(window, "Escape")


@needs_x
def test_each_key_steers_as_named_and_a_watcher_sets_the_speed(display):
    window = Window(sitting := Sitting("snake", size=12))
    for key, heading in zip("a s d w Left Down Right Up".split(), [2, 1, 3, 0] * 2, strict=True):  # noqa: SIM905
        press(window, key)
        window.update(0.2)
        assert sitting.episode.game.heading == heading

    window = Window(sitting := Sitting("snake", "cycle"))
    press(window, "equal")
    window.update(0.2)
    assert sitting.outcome.steps == 2


@needs_x
def test_a_key_breeds_the_next_generation_of_bots(display):
    window = Window(sitting := Sitting("agar", **SMALL["agar"]))
    parents = sitting._player.params["Dense_0"]["kernel"]
    press(window, "g")
    children = sitting._player.params["Dense_0"]["kernel"]
    assert sitting.generation == 2 and 0.5 < np.isin(children, parents).mean() < 1


def test_without_a_display_it_says_what_to_do(monkeypatch, capsys):
    pygame.quit()
    for name in {"DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"} & os.environ.keys():
        monkeypatch.delenv(name)
    monkeypatch.setattr(pygame.display, "get_driver", lambda: "offscreen")
    assert main(["play", "snake"]) == 2 and "pacjax replay" in capsys.readouterr().err
