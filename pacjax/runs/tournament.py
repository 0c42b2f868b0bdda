"""A round robin: every pair of players meets on the same mazes and seeds."""

import dataclasses
import itertools
import os
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import jax
import numpy as np

from pacjax.core.options import Range, Seed, checked
from pacjax.core.player import Player, seated
from pacjax.core.rollout import play_episodes
from pacjax.core.roster import interchangeable
from pacjax.runs import elo
from pacjax.runs.evaluate import mean_and_error
from pacjax.runs.lineup import PlayerSource, found, playing_env

DEFAULT_EPISODES = 100
Episodes = Annotated[int, Range(1, 100_000)]


@dataclasses.dataclass(frozen=True)
class Standing:
    rank: int  # by wins and half of the ties, then by margin; equals share one
    player: str
    wins: int
    ties: int
    losses: int
    margin: float  # the mean of its score less its rival's; in a duel, the game's own score
    percentile: float  # the share of the others that rank below it
    elo: float
    elo_low: float  # with elo_high, a 95% interval
    elo_high: float


@dataclasses.dataclass(frozen=True)
class Match:
    """All games of one pair, from the side of `player`."""

    player: str
    rival: str
    wins: int
    ties: int
    losses: int
    margin: float
    stderr: float


@dataclasses.dataclass(frozen=True)
class Tournament:
    standings: list[Standing]  # best first
    matches: list[Match]


def tournament(
    game: str,
    players: Sequence[PlayerSource] | Mapping[str, PlayerSource],
    episodes: int = DEFAULT_EPISODES,
    *,
    seed: int = 0,
    **options: Any,
) -> Tournament:
    """Where two seats have the same task, each pair plays `episodes` duels in either colour. Otherwise all
    play the same episodes in one seat, and of each pair the higher score wins. `options` go to `make`."""
    episodes, key = checked("episodes", episodes, Episodes), jax.random.key(checked("seed", seed, Seed))
    names, sources = _named(players)
    env = playing_env(game, options)
    twin = env.game.seats[env.seat].twin
    if twin is not None and options.get("opponent") is not None:
        raise ValueError(f"in {game} the players meet each other, so a tournament takes no opponent")
    entrants = [found(game, source) for source in sources]
    first = interchangeable([env.player(player) for player in entrants])

    if twin is None:
        scores = np.stack([play_episodes(env, player, key, episodes).score for player in first], 1)
        margins = (scores[:, :, None] - scores[:, None, :])[None]
    else:
        second = interchangeable([seated(env.game, twin, player) for player in entrants])
        duels = np.zeros((episodes, len(names), len(names)))
        for a, b in itertools.permutations(range(len(names)), 2):
            duels[:, a, b] = play_episodes(env, first[a], key, episodes, {twin: second[b]}).score
        margins = np.stack([duels, -duels.swapaxes(1, 2)])
    return _tabulated(names, margins.astype(np.float64))


def _named(
    players: Sequence[PlayerSource] | Mapping[str, PlayerSource],
) -> tuple[list[str], list[PlayerSource]]:
    if isinstance(players, str) or len(players) < 2:
        raise ValueError("a tournament needs at least two players")
    if isinstance(players, Mapping):
        return list(players), list(players.values())
    given = [
        f"player {number}" if isinstance(one, Player) else os.fspath(one)
        for number, one in enumerate(players, 1)
    ]
    names = [
        f"{name} ({given[:place].count(name) + 1})" if name in given[:place] else name
        for place, name in enumerate(given)
    ]
    return names, list(players)


def _tabulated(names: list[str], margins: np.ndarray) -> Tournament:
    """`margins` is [colour, seed, player, rival]."""
    count, are_rivals = len(names), ~np.eye(len(names), dtype=bool)
    wins, ties, losses = (are_rivals * (np.sign(margins) == sign).sum(0) for sign in (1, 0, -1))
    rating, low, high = elo.ratings(wins + ties / 2)
    results = np.stack([wins, ties, losses], -1).sum(0)
    merits = [
        (2 * won + tied, margins[:, :, a, are_rivals[a]].mean())
        for a, (won, tied, _) in enumerate(results.sum(1))
    ]
    standings = [
        Standing(
            rank=1 + sum(bool(other > merit) for other in merits),
            player=names[a],
            **_record(results[a].sum(0)),
            margin=float(merit[1]),
            percentile=100 * sum(bool(other < merit) for other in merits) / (count - 1),
            elo=float(rating[a]),
            elo_low=float(low[a]),
            elo_high=float(high[a]),
        )
        for a, merit in enumerate(merits)
    ]
    matches = []
    for a, b in itertools.combinations(range(count), 2):
        margin, stderr = mean_and_error(margins[:, :, a, b].mean(0))
        matches.append(Match(names[a], names[b], **_record(results[a, b]), margin=margin, stderr=stderr))
    return Tournament(sorted(standings, key=lambda standing: standing.rank), matches)


def _record(counts: np.ndarray) -> dict[str, int]:
    return dict(zip(("wins", "ties", "losses"), counts.tolist(), strict=True))
