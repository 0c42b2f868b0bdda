"""A learner's whole state, saved with Orbax under the number of updates done."""

from pathlib import Path
from typing import Any

import jax
import orbax.checkpoint as ocp

_KEPT = 2


class Checkpoints:
    """Orbax and TensorStore share no base class for their failures, so any exception counts as one."""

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
            try:
                self._manager.save(updates, args=ocp.args.StandardSave(_by_path(state)), force=True)
            except Exception as error:
                problem = f"cannot write a checkpoint in {self.folder}: {_reason(error)}"
                raise OSError(f"{problem}; the earlier ones are kept") from None

    def restore(self, like: Any) -> Any:
        """The latest state. `like` gives its structure, shapes, types and places on the devices."""
        try:
            saved = self._manager.restore(self.latest, args=ocp.args.StandardRestore(_by_path(like)))
        except Exception as error:
            *earlier, _ = sorted(self._manager.all_steps())
            way_on = f"from update {earlier[-1]}" if earlier else "from the start"
            raise ValueError(
                f"cannot read the checkpoint {self.folder / str(self.latest)} ({_reason(error)}); "
                f"move it away to resume {way_on}"
            ) from None
        return jax.tree.map_with_path(lambda path, _: saved[_name(path)], like)


def _reason(error: Exception) -> str:
    return (
        "no space left on the disk" if "No space left" in str(error) else str(error).partition("\n")[0][:200]
    )


def _by_path(state: Any) -> dict[str, Any]:
    return {_name(path): leaf for path, leaf in jax.tree.leaves_with_path(state)}


def _name(path: Any) -> str:
    return jax.tree_util.keystr(path, simple=True, separator="-")
