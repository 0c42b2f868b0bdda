"""One run on many hosts. All processes train and write checkpoints; the first writes everything else."""

import dataclasses
import os
from typing import Annotated

import jax
import numpy as np
from jax.experimental import multihost_utils

from pacjax.core.options import Count, Options, Range

_MAX_TEXT = 4096  # bytes


@dataclasses.dataclass(frozen=True)
class HostOptions(Options):
    """For many hosts, which must share the run's folder. Under Slurm none of these is needed."""

    coordinator: str | None = None
    """HOST:PORT of process 0, which listens on that address alone."""
    processes: Count | None = None
    """How many there are."""
    process_id: Annotated[int, Range(0)] | None = None
    """Which this is, from 0."""


def join(options: HostOptions) -> None:
    """Call it before JAX makes any array."""
    address, count, number = options.coordinator, options.processes, options.process_id
    if options != HostOptions():
        if address is None or count is None or number is None or number >= count:
            raise ValueError("give coordinator, processes and a process_id below that, all three")
        if not address.rpartition(":")[2].isdecimal():
            raise ValueError(f"coordinator must be HOST:PORT, not {address!r}")
        jax.distributed.initialize(address, count, number, coordinator_bind_address=address)
    elif int(os.environ.get("SLURM_STEP_NUM_TASKS", 1)) > 1:
        jax.distributed.initialize()


def is_first() -> bool:
    return jax.process_index() == 0


def highest(value: float) -> float:
    """Of all processes. They must agree on whatever decides what they do next."""
    return (
        value
        if jax.process_count() == 1
        else float(multihost_utils.process_allgather(np.float32(value)).max())
    )


def from_first(text: str) -> str:
    if jax.process_count() == 1:
        return text
    padded = np.frombuffer(text.encode().ljust(_MAX_TEXT, b"\0")[:_MAX_TEXT], np.uint8)
    return np.asarray(multihost_utils.broadcast_one_to_all(padded), np.uint8).tobytes().rstrip(b"\0").decode()
