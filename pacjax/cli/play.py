"""pacjax play"""

import dataclasses
from collections.abc import Sequence

from pacjax.cli import _flags
from pacjax.core.options import Options
from pacjax.view.sitting import Sitting
from pacjax.view.window import Window, open_display


@dataclasses.dataclass(frozen=True)
class WindowOptions(Options):
    """You play, unless a player is given."""

    teammate: str | None = None
    """Who plays the other agents of your seat. Default: its first built-in player; in agar, new brains."""


def main(args: Sequence[str]) -> None:
    game, args = _flags.split_game(args)
    options = _flags.parse(
        f"play {game or 'GAME'}", args, [_flags.PlayOptions, WindowOptions, *_flags.game_groups(game)]
    )
    game = _flags.require_game(game)
    _flags.PlayOptions.among(options)
    open_display()
    Window(Sitting(game, **options)).run()
