"""Where a set was read from, so that a report can say how to read it again."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from gak.datasets.describing import digest
from gak.datasets.reading import OptionValue

if TYPE_CHECKING:
    from gak.datasets.dataset import Dataset


@dataclass(frozen=True)
class Origin:
    """`gak.load(source, **options)`. The source is a name, without the folders that led to it."""

    source: str
    options: tuple[tuple[str, OptionValue], ...]
    digest: str

    def gives(self, data: "Dataset") -> bool:
        """Whether the set is still as it was read. Its arrays can be changed in place."""
        return digest(data) == self.digest
