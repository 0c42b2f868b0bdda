"""The settings of Dots."""

import dataclasses
from typing import Annotated

from pacjax.core.options import Range
from pacjax.mazes import Maze
from pacjax.mazes.pool import MazeOptions


@dataclasses.dataclass(frozen=True)
class DotsOptions(MazeOptions):
    """Options of Dots."""

    maze: str | Maze | tuple[str | Maze, ...] = "garden"
    memory_size: Annotated[int, Range(0, 16)] = 2
    """Steps, the present one included, for which the neat observation has everybody's position."""
    local_grid_size: Annotated[int, Range(1, 15)] = 3
    """Side of the square of probes in the neat observation; an odd number."""
    combo_bonus: float = 8.0
    """Reward for a dot straight after another, times the length of that run."""
    clear_bonus: float = 500.0
    """Reward for the last dot."""
    multi_objective: bool = False
    """Let rewards sum to fitness / 2000 + positions visited / 400 + the closest shave / 400."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.local_grid_size % 2 == 0:
            raise ValueError(f"local_grid_size must be odd, not {self.local_grid_size}")
