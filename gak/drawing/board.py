"""A visitor's drawing board: the drawings, their earlier states, and the stroke on the pad."""

from collections import deque
from dataclasses import dataclass, field

import numpy as np

from gak.drawing.drawings import Drawings
from gak.drawing.strokes import generated_stroke

SAMPLE = generated_stroke("circle", 8)
FILE_NAME = "drawings.npz"
GENERATED = Drawings.generated()
_MAX_UNDOS = 20


@dataclass(eq=False)
class Board:
    drawings: Drawings = GENERATED
    earlier: deque[Drawings] = field(default_factory=lambda: deque(maxlen=_MAX_UNDOS))
    stroke: np.ndarray = field(default_factory=lambda: SAMPLE)

    def change(self, drawings: Drawings) -> None:
        self.earlier.append(self.drawings)
        self.drawings = drawings

    def undo(self) -> None:
        if self.earlier:
            self.drawings = self.earlier.pop()
