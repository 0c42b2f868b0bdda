"""The `pacjax` command. Each subcommand is a module with a `main(args)`, imported only when it is run."""

import importlib
import os
import runpy
import sys
import warnings
from collections.abc import Sequence

import platformdirs

import pacjax

COMMANDS = {
    "list": "games, seats, players, mazes and algorithms",
    "train": "learn a policy, into a run folder",
    "eval": "score a player over whole episodes",
    "replay": "draw an episode as a GIF",
    "play": "a window in which you play, or watch a player",
    "tournament": "rank players against each other",
    "tune": "search for a learner's best settings",
    "plot": "draw the learning curves of runs",
    "bench": "steps per second on this machine",
}
_FAILED, _MISTAKE, _INTERRUPTED = 1, 2, 130
_MAX_CPU_DEVICES = 8  # each holds a copy of what they share
_CACHE_BYTES, _WORTH_CACHING_SECONDS = 2**30, 0.3


def main(argv: Sequence[str] | None = None) -> int:
    command, *args = (sys.argv[1:] if argv is None else argv) or ["--help"]
    if command in ("-h", "--help"):
        listing = "\n".join(f"  {name:12}{job}" for name, job in COMMANDS.items())
        print(f"usage: pacjax COMMAND ...\n\n{listing}\n\npacjax COMMAND [GAME] --help lists the options.")
        print(
            "--import FILE.py, with any command, first runs that file, which may register games and players."
        )
        return 0
    if command == "--version":
        print(f"pacjax {pacjax.__version__}")
        return 0
    if command not in COMMANDS:
        return _stop(f"unknown command {command!r}; choose from: {', '.join(COMMANDS)}", _MISTAKE)
    if argv is None:
        _set_up_jax()
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: _say(str(message))
            while "--import" in args[:-1]:
                place = args.index("--import")
                runpy.run_path(args[place + 1])
                del args[place : place + 2]
            importlib.import_module(f"pacjax.cli.{command}").main(args)
    except (ValueError, ModuleNotFoundError) as error:
        return _stop(str(error), _MISTAKE)
    except OSError as error:
        return _stop(f"{error.filename}: {error.strerror}" if error.filename else str(error), _MISTAKE)
    except FloatingPointError as error:
        return _stop(str(error), _FAILED)
    except KeyboardInterrupt as interrupt:
        return _stop(str(interrupt) or "interrupted", _INTERRUPTED)
    return 0


def _set_up_jax() -> None:
    settings = {
        # XLA runs a small step on one thread, so it takes a device for each core to use them all.
        "JAX_NUM_CPU_DEVICES": min(_cores(), _MAX_CPU_DEVICES),
        "JAX_COMPILATION_CACHE_DIR": platformdirs.user_cache_dir("pacjax"),
        "JAX_COMPILATION_CACHE_MAX_SIZE": _CACHE_BYTES,
        "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": _WORTH_CACHING_SECONDS,
    }
    for name, value in settings.items():
        os.environ.setdefault(name, str(value))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _say(message: str) -> None:
    print("pacjax:", *message.split(), file=sys.stderr)


def _stop(message: str, status: int) -> int:
    _say(message)
    return status
