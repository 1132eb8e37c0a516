"""Sounds for the tests, and files of them."""

import io

import numpy as np
import soundfile

VOWELS = {
    "ai": ((750, 300), (1200, 2300)),
    "ua": ((320, 750), (800, 1200)),
    "iu": ((280, 320), (2300, 800)),
}


def vowel(name="ai", rate=8000, seconds=0.4, pitch=120):
    """Harmonics under two gliding formants. It is the same sound at every rate."""
    t = np.arange(round(seconds * rate)) / rate
    harmonics = pitch * np.arange(1, 3400 // pitch + 1)[:, None]
    formants = [np.interp(t, [0, seconds], ends) for ends in VOWELS[name]]
    heights = 0.03 + sum(np.exp(-(((harmonics - each) / 200) ** 2)) for each in formants)
    waves = np.sin(2 * np.pi * harmonics * t + harmonics**2 / 1e4)
    return 0.08 * np.sin(np.pi * t / seconds) ** 0.5 * (heights * waves).sum(axis=0)


def as_file(samples, rate=8000, subtype="PCM_16", format="WAV"):
    buffer = io.BytesIO()
    soundfile.write(buffer, samples, rate, subtype, format=format)
    return buffer.getvalue()
