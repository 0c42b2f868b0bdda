"""The settings of Agar."""

import dataclasses
from typing import Annotated

from pacjax.core.options import Options, Range


@dataclasses.dataclass(frozen=True)
class AgarOptions(Options):
    """Options of Agar."""

    width: Annotated[int, Range(2, 2000)] = 60
    """Cells across. The bots start on every second cell of the bottom row."""
    height: Annotated[int, Range(2, 2000)] = 60
    """Cells down."""
    bots: Annotated[int, Range(1, 1000)] = 30
    """Each is an agent."""
    gems: Annotated[int, Range(1, 30_000)] = 100
    """They are strewn at the start, and none comes back."""
    turns: Annotated[int, Range(1, 4000)] = 91
    """The length of an episode."""
    max_strength: Annotated[int, Range(1, 250)] = 30
    """No bot grows beyond this."""
    random_input: bool = False
    """End the adjacent and offsets observations with a number drawn afresh from -1 to 1."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if 2 * self.bots > self.width:
            raise ValueError(
                f"{self.bots} bots do not fit on the start line: a width of {self.width} takes "
                f"{self.width // 2}, and they need a width of {2 * self.bots}"
            )

    @property
    def stride(self) -> int:
        """A cell is `(row + 1) * stride + column + 1`: the board has an empty rim."""
        return self.width + 2
