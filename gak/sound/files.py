"""Sound files, which the soundfile library reads and writes."""

import io
import re
from typing import IO, NamedTuple

import numpy as np
import soundfile

from gak.sound import SoundError

MAX_SECONDS = 600
_MAX_SAMPLES = MAX_SECONDS * 48_000 * 2  # over all channels
_UNKNOWN_LENGTH = 2**62
_UNKNOWN_SIZE = 0x7FFF0000  # and more. Recorders write that when they cannot go back to the header.


class Sound(NamedTuple):
    samples: np.ndarray  # (samples, channels)
    rate: float  # samples a second


def read_sound(stream: IO[bytes]) -> Sound:
    try:
        with soundfile.SoundFile(stream) as file:
            _check_size(file)
            _check_whole(file)
            samples = file.read(file.frames, dtype="float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        reason = error.error_string.rstrip(".") or "it ends early"
        raise SoundError(
            f"This is not a readable WAV or FLAC file ({reason}). Export it again as one of those."
        ) from error
    if not np.isfinite(samples).all():
        raise SoundError("The sound file is damaged: some of its samples are not numbers.")
    return Sound(samples, file.samplerate)


def _check_size(file: soundfile.SoundFile) -> None:
    """By the header, as a small compressed file can hold hours."""
    most = min(MAX_SECONDS, _MAX_SAMPLES // (file.samplerate * file.channels))
    if file.frames > _UNKNOWN_LENGTH:
        raise SoundError("The file does not state its length, as if streamed. Export it again.")
    seconds = file.frames / file.samplerate
    if seconds > most:
        raise SoundError(
            f"The sound lasts {np.ceil(seconds):,.0f} seconds, and at its rate the limit is "
            f"{most}. Cut it into shorter files."
        )


def _check_whole(file: soundfile.SoundFile) -> None:
    """The library reads what is left of a WAV file, and only notes in its log that some is not."""
    sizes = re.search(r"data : (\d+) \(should be (\d+)\)", file.extra_info)
    if sizes and int(sizes[2]) < int(sizes[1]) < _UNKNOWN_SIZE:
        share = int(100 * int(sizes[2]) / int(sizes[1]))
        raise SoundError(
            f"The sound file is damaged: it ends after {share}% of its samples. Copy it again."
        )


def is_plain_wav(content: bytes) -> bool:
    """Whether a sound file is of the kind that every browser plays."""
    info = soundfile.info(io.BytesIO(content))
    return (info.format, info.subtype) == ("WAV", "PCM_16")


def wav_bytes(samples: np.ndarray, rate: int) -> bytes:
    """Of a sound (samples,), with 16 bits, and nearly as loud as those allow."""
    buffer = io.BytesIO()
    soundfile.write(buffer, 0.9 * samples / np.abs(samples).max(), rate, "PCM_16", format="WAV")
    return buffer.getvalue()
