"""WAV and FLAC files. Each becomes frames at once, so that a folder's samples are never held."""

import io
from typing import TYPE_CHECKING, Any

from gak.datasets.errors import DataError, damaged
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.source import Source
from gak.datasets.readers.stamps import Stamps
from gak.datasets.sounds import CHANNELS, MFCC, as_data_error
from gak.datasets.timing.units import SECONDS

if TYPE_CHECKING:
    from gak.sound.hearing import Heard

HISTORY: dict[str, Any] = {"preparation": (MFCC(),), "raw_channels": ("sound",)}


def read_sound_file(source: Source) -> RawSet:
    source.options.allow("a sound file")
    if source.options.rate is not None:
        raise DataError("The option rate does not apply to a sound file, which states its own.")
    with damaged("file"):  # the decoder would not pass on an archive's errors
        content = source.stream.read()
    heard = hear(content)
    raw = RawSet(channel_names=CHANNELS, history=dict(HISTORY))
    raw.add_all([heard.frames], ["the sound"], [Stamps(heard.times, SECONDS)])
    return raw


def hear(content: bytes) -> "Heard":
    from gak.sound.files import read_sound
    from gak.sound.hearing import Heard

    with as_data_error():
        return Heard.of(read_sound(io.BytesIO(content)))
