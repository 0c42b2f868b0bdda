"""pacjax list"""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table

from pacjax import mazes
from pacjax.cli import _flags
from pacjax.core.player import named_players
from pacjax.games import GAMES, default_seats
from pacjax.learn import LEARNERS
from pacjax.mazes.sources import FAMILIES


def main(args: Sequence[str]) -> None:
    _flags.parse("list", args, [])
    table = Table("game", "seat", "players", "observations", box=None, pad_edge=False)
    for name in GAMES:
        for seat_name, seat in default_seats(name).items():
            table.add_row(
                name,
                seat_name,
                ", ".join(named_players(name, seat_name, seat)),
                ", ".join([*seat.observations, "pixels"]),
            )
    Console(highlight=False).print(table)
    print("\nmazes: random, random:SEED, random:FIRST-LAST, a .lay file, or")
    for family, games in FAMILIES.items():
        print(f"  for {games.used_by}: {', '.join(mazes.bundled(family))}")
    print(f"algorithms: {', '.join(LEARNERS)}")
