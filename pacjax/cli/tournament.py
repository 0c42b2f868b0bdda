"""pacjax tournament"""

import csv
import dataclasses
import io
import itertools
import json
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table

from pacjax.cli import _flags
from pacjax.core.options import Options, Seed
from pacjax.runs.files import write_atomically
from pacjax.runs.tournament import DEFAULT_EPISODES, Episodes, Standing, tournament

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclasses.dataclass(frozen=True)
class TournamentOptions(Options):
    """The players come straight after the game: built-in names, run folders, policy files or team files."""

    episodes: Episodes = DEFAULT_EPISODES
    """Games for each pair, and in capture for each colour."""
    seed: Seed = 0
    """Decides every maze and game."""
    csv: str | None = None
    """Also write the standings to this file."""
    json: bool = False
    """Print one JSON object, with the standings and every pair's results."""


def main(args: Sequence[str]) -> None:
    game, args = _flags.split_game(args)
    players = list(itertools.takewhile(lambda word: not word.startswith("-"), args))
    usage = f"tournament {game or 'GAME'} PLAYER PLAYER..."
    options = _flags.parse(usage, args[len(players) :], [TournamentOptions, *_flags.game_groups(game)])
    as_json, csv_file = options.pop("json", False), options.pop("csv", None)
    result = tournament(_flags.require_game(game), players, **options)
    if as_json:
        print(json.dumps(dataclasses.asdict(result)))
    else:
        _print_table(result.standings)
    if csv_file:
        _write_csv(result.standings, Path(csv_file).expanduser())


def _print_table(standings: list[Standing]) -> None:
    headings = "rank", "player", "wins", "ties", "losses", "margin", "percentile", "Elo", "95%"
    table = Table(*headings, box=None, pad_edge=False)
    for row in standings:
        figures = (
            f"{row.margin:+.2f}",
            f"{row.percentile:.0f}",
            f"{row.elo:.0f}",
            f"{row.elo_low:.0f} to {row.elo_high:.0f}",
        )
        table.add_row(*map(str, (row.rank, row.player, row.wins, row.ties, row.losses)), *figures)
    Console(highlight=False, markup=False, emoji=False, width=10_000).print(table)


def _write_csv(standings: list[Standing], path: Path) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(vars(standings[0])), lineterminator="\n")
    writer.writeheader()
    for row in standings:
        # A spreadsheet would run a name that starts like a formula.
        writer.writerow(vars(row) | {"player": "'" * row.player.startswith(_FORMULA_STARTS) + row.player})
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, text.getvalue().encode())
