"""Writes librosa.npz. Run it from this folder, where librosa is installed. It was 0.11.0."""

import librosa
import numpy as np
from signals import vowel

samples = vowel() + np.random.default_rng(0).normal(0, 1e-3, 3200)
power = librosa.feature.melspectrogram(
    y=samples,
    sr=8000,
    n_fft=256,
    win_length=200,
    hop_length=80,
    n_mels=26,
    fmin=100,
    fmax=3600,
    htk=True,
    norm=None,
    dtype=np.float64,
)
decibels = librosa.power_to_db(power, ref=np.max, amin=1e-30, top_db=50)
frames = librosa.feature.mfcc(S=decibels, n_mfcc=13, lifter=22)
np.savez_compressed("librosa.npz", samples=samples, spectrogram=decibels.T, frames=frames.T)
