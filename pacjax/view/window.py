"""The game window."""

import functools
import os
from collections.abc import Callable
from typing import Any

from pacjax.core import moves
from pacjax.core.extras import import_extra
from pacjax.view.camera import Camera
from pacjax.view.sitting import Sitting

_SIDE, _MIN_WIDTH, _LINE, _MARGIN = 720, 640, 26, 8  # pixels
_SCREEN_SHARE = 0.8
_FRAMES_PER_SECOND = 60
_UNSEEN_DRIVERS = ("offscreen", "dummy")  # to which SDL falls back without a display
_DIRECTIONS = {"w up": moves.UP, "s down": moves.DOWN, "a left": moves.LEFT, "d right": moves.RIGHT}


def open_display() -> Any:
    """pygame, once it is known to have a screen."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    pygame = import_extra("pygame", "play")
    advice = "there is no display for a window; use a desktop or ssh -X, or draw a GIF with pacjax replay"
    try:
        pygame.display.init()
    except pygame.error:
        raise ValueError(advice) from None
    if pygame.display.get_driver() in _UNSEEN_DRIVERS and "SDL_VIDEODRIVER" not in os.environ:
        pygame.display.quit()
        raise ValueError(advice)
    pygame.font.init()
    return pygame


class Window:
    def __init__(self, sitting: Sitting) -> None:
        self.sitting, self._pygame = sitting, (pygame := open_display())
        room = int(_SCREEN_SHARE * min(pygame.display.get_desktop_sizes()[0]))
        self._camera, self._font = Camera(sitting.env, min(_SIDE, room)), pygame.font.Font(None, _LINE - 2)
        rows, columns = (side * self._camera.tile_pixels for side in sitting.env.game.board_shape)
        self.screen = pygame.display.set_mode((max(columns, _MIN_WIDTH), rows + 3 * _LINE + _MARGIN))
        pygame.display.set_caption(f"pacjax {sitting.env.game.name}")
        self._jobs: dict[str, Callable[[], None]] = {
            **{
                key: functools.partial(sitting.steer, way)
                for keys, way in _DIRECTIONS.items()
                for key in keys.split()
            },
            **dict.fromkeys(["+", "=", "[+]"], functools.partial(sitting.hasten, 2)),
            **dict.fromkeys(["-", "[-]"], functools.partial(sitting.hasten, 0.5)),
            "space": sitting.pause_or_restart,
            "q": sitting.restart,
            "tab": sitting.next_agent,
            "n": functools.partial(sitting.skip_generations, 1),
            "b": functools.partial(sitting.skip_generations, -1),
            "g": sitting.breed,
        }

    def run(self) -> None:
        clock = self._pygame.time.Clock()
        try:
            while self.update(clock.tick(_FRAMES_PER_SECOND) / 1000):
                pass
        finally:
            self._pygame.quit()

    def update(self, seconds: float) -> bool:
        """Obeys the keys, lets that much time pass, and draws. False once the window is to close."""
        pygame = self._pygame
        for event in pygame.event.get():
            key = pygame.key.name(event.key) if event.type == pygame.KEYDOWN else ""
            if event.type == pygame.QUIT or key == "escape":
                return False
            if key in self._jobs:
                self._jobs[key]()
        self.sitting.advance(seconds)
        self._draw()
        return True

    def _draw(self) -> None:
        sitting = self.sitting
        viewer = sitting.env.agents[0] if sitting.is_steered else None
        frame = self._camera.frame(sitting.before.game, sitting.episode.game, sitting.phase, viewer)
        picture = self._pygame.image.frombuffer(frame.tobytes(), frame.shape[1::-1], "RGB")
        self.screen.fill("black")
        self.screen.blit(picture, picture.get_rect(centerx=self.screen.get_width() // 2))
        for number, (text, colour) in enumerate(
            zip(self._lines(), ("white", "gray70", "gray70"), strict=True)
        ):
            self.screen.blit(
                self._font.render(text, True, colour), (_MARGIN, len(frame) + _MARGIN + number * _LINE)
            )
        self._pygame.display.flip()

    def _lines(self) -> list[str]:
        sitting = self.sitting
        figures = [
            (self._camera.caption(sitting.episode.game, sitting.outcome), True),
            (f"generation {sitting.generation}", sitting.generation is not None),
            ("paused", sitting.is_paused),
        ]
        common = [
            ("WASD or arrows: move", sitting.is_steered),
            ("Space: new game" if sitting.outcome.done else "Space: pause", True),
            ("Q: abandon", True),
            ("Esc: exit", True),
        ]
        further = [
            (f"+ -: speed x{sitting.speed:g}", True),
            (f"Tab: you are agent {sitting.agent}", sitting.is_steered and len(sitting.env.agents) > 1),
            ("N, B: next and previous generation", sitting.has_generations),
            ("G: breed", sitting.can_breed),
        ]
        return ["    ".join(text for text, applies in line if applies) for line in (figures, common, further)]
