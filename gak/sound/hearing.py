"""What is kept of a sound: one channel at one rate, without the silence around it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gak.sound import SoundError
from gak.sound.files import Sound
from gak.sound.spectra import FRAME, HOP, RATE, at_standard_rate, mel_spectrogram, mfcc
from gak.sound.trimming import audible

_RATES = (4000, 384_000)
_SHORTEST = 2 * FRAME / RATE  # seconds
_FEWEST_LEVELS = 4  # Digital silence has one, and three once it is dithered.
_CANCELLED = 0.25  # of the loudest channel's deviation


@dataclass(frozen=True, eq=False)
class Heard:
    """samples: (samples,) at RATE. onset: the seconds of silence that came before them.

    pauses: the positions of the samples that part utterances.
    """

    samples: np.ndarray
    onset: float
    pauses: list[int]

    @classmethod
    def of(cls, sound: Sound) -> "Heard":
        _check_usable(sound)
        samples = at_standard_rate(_mono(sound.samples), sound.rate)
        start, stop, pauses = audible(samples)
        return cls(samples[start:stop], start / RATE, [pause - start for pause in pauses])

    @cached_property
    def spectrogram(self) -> np.ndarray:
        """(frame, band), in decibels."""
        return mel_spectrogram(self.samples, self.pauses)

    @cached_property
    def frames(self) -> np.ndarray:
        """The series that kernels compare, (frame, coefficient)."""
        return mfcc(self.spectrogram)

    @property
    def times(self) -> np.ndarray:
        """The seconds from the beginning of the whole sound to the middle of each frame."""
        return self.onset + np.arange(len(self.spectrogram)) * HOP / RATE


def _check_usable(sound: Sound) -> None:
    samples, rate = sound
    lowest, highest = _RATES
    if not lowest <= round(rate) <= highest:
        raise SoundError(
            f"A sound needs {lowest:,} to {highest:,} samples a second, and this has {rate:,.6g}."
        )
    if len(samples) < _SHORTEST * rate:
        raise SoundError(
            f"The sound is too short: it lasts {len(samples) / rate:.3f} seconds, "
            f"and needs at least {_SHORTEST}."
        )
    if all(map(_is_silent, samples.T)):
        raise SoundError("The sound is silent. Was the microphone muted, or another one chosen?")


def _is_silent(channel: np.ndarray) -> bool:
    """Whether it stays within a step or two of 16 bits, and is no faint copy of a real sound."""
    spread = np.ptp(channel)
    is_faint = spread <= 2 / 2**15
    return bool(is_faint and len(np.unique(channel)) < _FEWEST_LEVELS)


def _mono(samples: np.ndarray) -> np.ndarray:
    """The mean of the channels, or the loudest if a reversed cable makes them cancel."""
    mean = samples.mean(axis=1, dtype=float)
    deviations = [channel.std() for channel in samples.T]
    if mean.std() < _CANCELLED * max(deviations):
        return samples[:, np.argmax(deviations)].astype(float)
    return mean
