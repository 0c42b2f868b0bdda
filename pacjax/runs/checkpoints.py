"""A learner's whole state, saved with Orbax under the number of updates done."""

from pathlib import Path
from typing import Any

import jax
import numpy as np
import orbax.checkpoint as ocp

_KEPT = 2


class Checkpoints:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        options = ocp.CheckpointManagerOptions(
            max_to_keep=_KEPT, enable_async_checkpointing=False, cleanup_tmp_directories=True
        )
        self._manager = ocp.CheckpointManager(folder.resolve(), options=options)

    @property
    def latest(self) -> int | None:
        return self._manager.latest_step()

    def save(self, updates: int, state: Any) -> None:
        if updates != self.latest:
            self._manager.save(
                updates, args=ocp.args.StandardSave(_by_path(jax.device_get(state))), force=True
            )

    def restore(self, like: Any) -> Any:
        """The latest state. `like` gives its structure, shapes and types."""
        blank = jax.tree.map(lambda leaf: np.zeros(leaf.shape, leaf.dtype), like)
        try:
            saved = self._manager.restore(self.latest, args=ocp.args.StandardRestore(_by_path(blank)))
        except Exception as error:  # Orbax and TensorStore share no base class for a bad read
            reason = str(error).partition("\n")[0][:200]
            raise ValueError(
                f"cannot read the checkpoint {self.folder / str(self.latest)}: {reason}"
            ) from None
        return jax.tree.map_with_path(lambda path, _: saved[_name(path)], like)


def _by_path(state: Any) -> dict[str, np.ndarray]:
    return {_name(path): leaf for path, leaf in jax.tree.leaves_with_path(state)}


def _name(path: Any) -> str:
    return jax.tree_util.keystr(path, simple=True, separator="-")
