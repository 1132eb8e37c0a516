"""The step that turns sounds into series of MFCC frames."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from gak.datasets.describing import series_names
from gak.datasets.errors import DataError, located
from gak.datasets.timing.spacing import usual_rate
from gak.datasets.timing.units import SECONDS
from gak.datasets.windows import has_seconds
from gak.sound import COEFFICIENTS, OTHER_SUFFIXES, SoundError
from gak.step import Step

if TYPE_CHECKING:
    from gak.datasets.dataset import Dataset

CHANNELS = tuple(f"mfcc {number}" for number in range(COEFFICIENTS))


@dataclass(frozen=True)
class MFCC(Step):
    """Mel-frequency cepstral coefficients, 100 frames a second, from first sound to last."""

    trims = True

    def changes(self, data: "Dataset") -> dict[str, Any]:
        from gak.sound.files import Sound
        from gak.sound.hearing import Heard

        if data.channel_names == CHANNELS:  # such as windows that were cut from a sound's frames
            return {"series": data.series}
        if data.times is None or not has_seconds(data):
            raise DataError(
                "A sound needs times in seconds, to know its pitch. Pass a WAV or FLAC file, "
                "or load the samples with the option rate."
            )
        heard = []
        nearest = []
        for name, x, times in zip(series_names(data), data.series, data.times, strict=True):
            rate = usual_rate([times], data.clock) or 0
            with located(f"Series {name}"), as_data_error():
                heard.append(Heard.of(Sound(x, rate)))
            nearest.append((heard[-1].times * rate).astype(int).clip(max=len(x) - 1))
        return data.points_at(range(len(heard)), nearest) | {
            "series": [each.frames for each in heard],
            "channel_names": CHANNELS,
            "times": [each.times for each in heard],
            "clock": SECONDS,
            "utc_offsets": None,
            "grid": None,  # new sounds need not be brought to the rate of these
        }

    def as_code(self) -> str:
        return "mfcc()"


def refuse_other_sound(file_name: str) -> None:
    if file_name.lower().endswith(OTHER_SUFFIXES):
        raise DataError(f"{file_name} is a sound that cannot be read. Convert it to WAV or FLAC.")


@contextmanager
def as_data_error() -> Iterator[None]:
    try:
        yield
    except SoundError as error:
        raise DataError(str(error)) from error
