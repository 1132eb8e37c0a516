"""The mel spectrogram of a sound, and its cepstral coefficients (MFCCs).

Stored models rely on these figures. To change one, write a new step with a new name.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, signal

from gak.sound import COEFFICIENTS

RATE = 8000  # that of a telephone, which every usual recording can be brought down to
FRAME = 200  # samples: 25 ms
HOP = 80  # samples: 10 ms
BANDS = 26
LOWEST = 100  # Hz, above the hum of the mains
HIGHEST = 3600  # Hz, below where resampling filters differ
DEPTH = 50  # dB below the loudest band of an utterance, where all counts as silence
_SIZE_OF_FFT = 256
_RUMBLE = 70  # Hz
_LIFTER = 22


def at_standard_rate(samples: np.ndarray, rate: float) -> np.ndarray:
    """A sound (samples,) at RATE, without its offset and its rumble."""
    ratio = Fraction(RATE, round(rate))
    samples = signal.resample_poly(samples, ratio.numerator, ratio.denominator, padtype="edge")
    high_pass = signal.butter(2, _RUMBLE, "highpass", fs=RATE, output="sos")
    at_rest = signal.sosfilt_zi(high_pass) * samples[0]
    return signal.sosfilt(high_pass, samples, zi=at_rest)[0]


def mel_spectrogram(samples: np.ndarray, pauses: Sequence[int] = ()) -> np.ndarray:
    """In decibels from -DEPTH to 0, as (frame, band). Frame k is centred on sample k · HOP.

    pauses: the samples that part utterances. Each has its own 0 dB, so a loud one drowns no other.
    """
    frames = sliding_window_view(np.pad(samples, FRAME // 2), FRAME)[::HOP]
    spectra = fft.rfft(frames * signal.get_window("hann", FRAME), _SIZE_OF_FFT)
    power = np.abs(spectra) ** 2 @ _mel_filters().T
    utterances = np.split(power, [pause // HOP for pause in pauses])
    relative = np.concatenate([each / each.max() for each in utterances])
    return 10 * np.log10(relative.clip(10 ** (-DEPTH / 10)))


def mfcc(spectrogram: np.ndarray) -> np.ndarray:
    """(frame, COEFFICIENTS). The first is the level, and later ones are ever finer ripples."""
    ripples = fft.dct(spectrogram, norm="ortho")[:, :COEFFICIENTS]
    # The usual lifter, without which the level and the tilt would drown the finer ripples.
    turns = np.arange(1, COEFFICIENTS + 1) / _LIFTER
    return ripples * (1 + _LIFTER / 2 * np.sin(np.pi * turns))


def band_edges() -> np.ndarray:
    """In Hz, (BANDS + 2,). They are evenly spaced in mels, as the ear hears pitch."""
    return 700 * (np.geomspace(1 + LOWEST / 700, 1 + HIGHEST / 700, BANDS + 2) - 1)


@cache
def _mel_filters() -> np.ndarray:
    """Triangles of height 1, as (band, frequency)."""
    frequencies = fft.rfftfreq(_SIZE_OF_FFT, 1 / RATE)
    corners = sliding_window_view(band_edges(), 3)
    return np.array([np.interp(frequencies, each, [0, 1, 0]) for each in corners])
