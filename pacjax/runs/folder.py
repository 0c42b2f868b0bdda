"""A run's folder: its config, its log, and where its checkpoints and policy lie."""

import contextlib
import csv
import dataclasses
import io
import itertools
import json
import math
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

import filelock

import pacjax
from pacjax.games import game_type
from pacjax.learn.policy import Policy
from pacjax.runs import policy
from pacjax.runs.config import OPPONENT_FILE, START_FILE, Config
from pacjax.runs.files import FORMAT_VERSION, require_format, write_atomically
from pacjax.runs.trainer import Row

RIVAL_FILE, SEED_PREFIX = "rival.safetensors", "seed-"
_CONFIG_FILE, _METRICS_FILE, _LOCK_FILE = "config.json", "metrics.csv", ".lock"


@dataclasses.dataclass(frozen=True)
class Run:
    """Usable wherever a path is."""

    path: Path

    def __fspath__(self) -> str:
        return str(self.path)

    @classmethod
    @contextlib.contextmanager
    def create(cls, name: str, out: str | os.PathLike[str] | None) -> Iterator[Self]:
        """Claims `out`, which must hold nothing, or else the first free name under `runs/`."""
        run = cls(_new_folder(name) if out is None else Path(out).expanduser())
        run._require_empty()
        run.path.mkdir(parents=True, exist_ok=True)
        with run.locked():
            run._require_empty()
            yield run

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        run = cls(Path(path).expanduser())
        if not (run.path / _CONFIG_FILE).is_file():
            raise ValueError(f"{path} is not a run folder: it has no {_CONFIG_FILE}")
        return run

    @property
    def seeds(self) -> list[Self]:
        """The run of each seed, if several were trained into this folder; or else this run alone."""
        folders = [file.parent for file in self.path.glob(f"{SEED_PREFIX}*/{_CONFIG_FILE}")]
        return [
            self.open(one) for one in sorted(folders, key=lambda one: (len(one.name), one)) or [self.path]
        ]

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees the lock when its process ends, however it ends."""
        try:
            held = filelock.FileLock(self.path / _LOCK_FILE).acquire(blocking=False)
        except filelock.Timeout:
            raise ValueError(f"another process is working in {self.path}; stop it or wait for it") from None
        with held:
            yield

    def _require_empty(self) -> None:
        if self.path.is_file() or any(file.name != _LOCK_FILE for file in self.path.glob("*")):
            raise ValueError(
                f"{self.path} already exists and is not empty; resume it or choose another folder"
            )

    def discard(self) -> None:
        """Removes a run that has not begun."""
        for name in (_CONFIG_FILE, _LOCK_FILE, OPPONENT_FILE, START_FILE):
            (self.path / name).unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            (self.path / "checkpoints").rmdir()
        self.path.rmdir()

    @property
    def config(self) -> Config:
        file = self.path / _CONFIG_FILE
        try:
            saved = json.loads(file.read_text(encoding="utf-8-sig"))
            require_format(file, saved)
            return Config.of(**saved["train"])
        except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError) as error:
            raise ValueError(f"{file} is damaged ({error})") from None

    @property
    def metrics(self) -> list[Row]:
        """A row for each update up to the last save. A figure that an update did not have is NaN."""
        file = self.path / _METRICS_FILE
        if not file.exists():
            return []
        with file.open(encoding="utf-8-sig", newline="") as lines:
            try:
                return [
                    {name: float(cell or "nan") for name, cell in row.items()}
                    for row in csv.DictReader(lines)
                ]
            except (ValueError, TypeError) as error:
                raise ValueError(f"{file} is damaged ({error})") from None

    @property
    def generations(self) -> list[Path]:
        """Of an evolution run: a policy file with the fittest member of each."""
        return policy.generation_files(self.path)

    @property
    def policy(self) -> Policy:
        return policy.load(self.path)

    def save_config(self, config: Config) -> None:
        versions = {"pacjax": pacjax.__version__, "game_version": game_type(config.game).version}
        saved = {"format": FORMAT_VERSION, **versions, "train": config.flat()}
        write_atomically(self.path / _CONFIG_FILE, f"{json.dumps(saved, indent=2)}\n".encode())

    def save_metrics(self, rows: Sequence[Row]) -> None:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(rows[0])
        writer.writerows(
            ["" if math.isnan(value) else f"{value:.15g}" for value in row.values()] for row in rows
        )
        write_atomically(self.path / _METRICS_FILE, text.getvalue().encode())


def mean_over_episodes(rows: Sequence[Row], column: str) -> float:
    """NaN if no episode ended in these rows."""
    played = [row for row in rows if row["episodes"]]
    episodes = sum(row["episodes"] for row in played)
    return sum(row[column] * row["episodes"] for row in played) / episodes if played else math.nan


def _new_folder(name: str) -> Path:
    Path("runs").mkdir(exist_ok=True)
    for number in itertools.count(1):
        with contextlib.suppress(FileExistsError):
            (path := Path("runs", f"{name}-{number}")).mkdir()
            break
    return path
