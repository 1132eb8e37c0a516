"""A sound's frames are librosa's, and do not depend on how it was recorded."""

from pathlib import Path

import numpy as np
import pytest

from gak.datasets import read_bytes
from gak.sound.spectra import mel_spectrogram, mfcc
from gak.teaching.nearest import mismatch
from tests.sound.signals import as_file, vowel


def frames_of(content, name="word.wav"):
    return read_bytes(name, content).series[0]


CLEAN = frames_of(as_file(vowel()))
TO_ANOTHER_VOWEL = mismatch(CLEAN, [frames_of(as_file(vowel("ua")))]).item()


def assert_same_word(frames, share=0.03):
    assert abs(len(frames) - len(CLEAN)) <= 1
    assert mismatch(CLEAN, [frames]).item() < share * TO_ANOTHER_VOWEL


def test_the_features_are_those_of_librosa():
    with np.load(Path(__file__).with_name("librosa.npz")) as expected:
        spectrogram = mel_spectrogram(expected["samples"])
        np.testing.assert_allclose(spectrogram, expected["spectrogram"], atol=1e-9)
        np.testing.assert_allclose(mfcc(spectrogram), expected["frames"], atol=1e-8)


@pytest.mark.parametrize("rate", [11_025, 16_000, 22_050, 44_100, 48_000, 96_000])
def test_the_rate_makes_no_difference(rate):
    assert_same_word(frames_of(as_file(vowel(rate=rate), rate)))


@pytest.mark.parametrize("subtype", ["PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW", "PCM_U8"])
def test_the_depth_makes_no_difference_beyond_its_noise(subtype):
    is_coarse = subtype in ("ULAW", "PCM_U8")
    assert_same_word(frames_of(as_file(vowel(), subtype=subtype)), 0.2 if is_coarse else 0.001)


def test_flac_and_any_letter_case_give_the_same():
    samples = (vowel() * 2**15).astype(np.int16)
    frames = frames_of(as_file(samples, format="FLAC"), "A.FLAC")
    np.testing.assert_array_equal(frames, frames_of(as_file(samples)))


@pytest.mark.parametrize("gain", [1e-6, 0.01, 3000])
def test_loudness_makes_no_difference(gain):
    frames = frames_of(as_file(gain * vowel(), subtype="FLOAT"))
    np.testing.assert_allclose(frames, CLEAN, atol=0.5)


@pytest.mark.parametrize("second", [1, 0.3, 0, -1])
def test_stereo_is_the_same_even_if_a_channel_is_dead_or_reversed(second):
    assert_same_word(frames_of(as_file(np.outer(vowel(), [1, second]))))


@pytest.mark.parametrize("seed", range(6))
def test_silence_an_offset_and_a_click_only_shift_the_times(seed):
    rng = np.random.default_rng(seed)
    before, after = rng.integers(4000, 20_000, 2)
    samples = np.pad(vowel(), (before, after))
    samples += rng.uniform(-0.05, 0.05) + rng.normal(0, 1e-4 * (seed % 2), len(samples))
    samples[100:110] += 0.8 * (seed > 2)
    data = read_bytes("word.wav", as_file(samples))
    assert_same_word(data.series[0], 0.06)
    assert data.times[0][0] == pytest.approx(before / 8000, abs=0.015)
    np.testing.assert_allclose(np.diff(data.times[0]), 0.01)


def test_a_word_and_a_lone_knock_are_found_in_a_hiss():
    hiss = np.random.default_rng(0).normal(0, 0.004, 24_000)
    knock = 0.9 * np.sin(np.arange(200.0)) * np.exp(-np.arange(200) / 60)
    for sound, frames in ((vowel(), 41), (knock, 4)):
        data = read_bytes("a.wav", as_file(hiss + np.pad(sound, (8000, 16_000 - len(sound)))))
        assert data.times[0][0] == pytest.approx(1, abs=0.03)
        assert len(data.series[0]) == pytest.approx(frames, abs=3)
