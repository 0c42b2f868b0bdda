"""pacjax replay"""

import dataclasses
from collections.abc import Sequence

from pacjax.cli import _flags
from pacjax.core.options import Count, Options
from pacjax.view.gif import MAX_FRAMES, replay


@dataclasses.dataclass(frozen=True)
class ReplayOptions(Options):
    """What to write."""

    out: str | None = None
    """The GIF."""
    max_frames: Count = MAX_FRAMES
    """A longer episode is drawn only this far."""
    smooth: bool = True
    """Draw several frames for a move of a whole tile."""


def main(args: Sequence[str]) -> None:
    game, player, options = _flags.parse_play("replay", args, ReplayOptions)
    out = _flags.require(options.pop("out", None), "--out FILE.gif")
    outcome = replay(game, player, out, **options).outcome
    unfinished = "" if outcome.done else "; the episode goes on, and a higher --max-frames draws more of it"
    print(f"{out}: score {outcome.score:g} after {outcome.steps} steps{unfinished}")
