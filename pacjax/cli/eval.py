"""pacjax eval"""

import dataclasses
import json
from collections.abc import Sequence

from pacjax.cli import _flags
from pacjax.core.options import Options
from pacjax.runs.evaluate import DEFAULT_EPISODES, Episodes, evaluate


@dataclasses.dataclass(frozen=True)
class EvalOptions(Options):
    """How much to play, and how to report it."""

    episodes: Episodes = DEFAULT_EPISODES
    """Each is played to its end."""
    json: bool = False
    """Print one JSON object."""


def main(args: Sequence[str]) -> None:
    game, player, options = _flags.parse_play("eval", args, EvalOptions)
    as_json = options.pop("json", False)
    result = evaluate(game, player, **options)
    if as_json:
        print(json.dumps(dataclasses.asdict(result)))
        return
    cut_off = f", {result.truncated_rate:.1%} cut off at the time limit" if result.truncated_rate else ""
    print(
        f"{result.episodes} episodes: score {result.mean_score:.2f} +- {result.stderr:.2f}, "
        f"{result.win_rate:.1%} wins, length {result.mean_length:.1f}{cut_off}"
    )
