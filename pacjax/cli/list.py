"""pacjax list"""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table

from pacjax import mazes
from pacjax.cli import _flags
from pacjax.games import GAMES
from pacjax.learn import LEARNERS


def main(args: Sequence[str]) -> None:
    _flags.parse("list", args, [])
    table = Table("game", "seat", "players", "observations", box=None, pad_edge=False)
    for name, rules in GAMES.items():
        for seat_name, seat in rules(rules.options_type()).seats.items():
            table.add_row(name, seat_name, ", ".join(seat.players), ", ".join([*seat.observations, "pixels"]))
    Console(highlight=False).print(table)
    print(f"\nmazes: {', '.join(mazes.bundled())}, random, random:SEED, random:FIRST-LAST, or a .lay file")
    print(f"algorithms: {', '.join(LEARNERS)}")
