"""How well spoken words are classified, rejected and found, beside DTW.

python -m benchmarks.speech SOUNDS NAMES

SOUNDS is a .zip with a file for each word that was said. NAMES gives each file's word and speaker,
such as "{label}_{group}_*".
"""

import io
import sys
import warnings
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np
import soundfile
from scipy.signal import resample_poly

import gak
from benchmarks.timing import row, table
from gak import Dataset
from gak.datasets import read_bytes
from gak.sound.files import Sound, read_sound
from gak.speech.nearest import WORD_SIGMA, is_strange
from gak.teaching.nearest import NearestExample, mismatch

DRAWS = 7  # of two examples of each word, and no take is drawn twice
WORDS_IN_RECORDING = 40
Split = tuple[Dataset, Dataset]
Method = Callable[[Dataset, Dataset], np.ndarray]


def takes_of(data: Dataset) -> np.ndarray:
    """For each sound, how many of its word by its speaker come before it."""
    keys = list(zip(data.labels, data.groups, strict=True))
    return np.array([keys[:at].count(key) for at, key in enumerate(keys)])


def same_speaker(data: Dataset, tested: Dataset) -> Iterator[Split]:
    for speaker in np.unique(data.groups):
        for draw in range(DRAWS):
            is_own = data.groups == speaker
            is_example = takes_of(data) // 2 == draw
            train = replace(data.select(is_own & is_example), groups=None)
            yield train, tested.select(is_own & ~is_example)


def new_speaker(data: Dataset) -> Iterator[Split]:
    for speaker in np.unique(data.groups):
        yield data.select(data.groups != speaker), data.select(data.groups == speaker)


def automatic(train: Dataset, test: Dataset) -> np.ndarray:
    return gak.AutoClassifier().fit(train).predict(test)


def nearest_by_ga(train: Dataset, test: Dataset) -> np.ndarray:
    model = NearestExample(gak.GA(WORD_SIGMA), train, temperature=1, slope=1)
    return train.labels[[model.match(x).distances.argmin() for x in test.series]]


def nearest_by_dtw(train: Dataset, test: Dataset) -> np.ndarray:
    return train.labels[gak.DTW().log(test.series, train.series).argmax(axis=1)]


def accuracy(method: Method, splits: list[Split]) -> str:
    return f"{np.mean([np.mean(method(*split) == split[1].labels) for split in splits]):.1%}"


def as_wav(samples: np.ndarray, rate: int) -> bytes:
    buffer = io.BytesIO()
    soundfile.write(buffer, samples, rate, "PCM_16", format="WAV")
    return buffer.getvalue()


def in_a_room(sound: Sound, rng: np.random.Generator) -> np.ndarray:
    """The frames at 48 kHz, at a quarter of the amplitude, amid a hiss 40 dB below the word."""
    samples = resample_poly(sound.samples[:, 0], 48_000, sound.rate) / 4
    padded = np.pad(samples, rng.integers(24_000, 72_000, 2))
    padded += rng.normal(0, samples.std() / 100, len(padded))
    return read_bytes("word.wav", as_wav(padded, 48_000)).series[0]


def classifying(data: Dataset, sounds: list[Sound]) -> None:
    rng = np.random.default_rng(0)
    noisy = replace(data, series=[in_a_room(sound, rng) for sound in sounds], times=None)
    tasks = {
        "Two examples, same speaker": list(same_speaker(data, data)),
        "The same, tested at 48 kHz in noise": list(same_speaker(data, noisy)),
        "A new speaker": list(new_speaker(data)),
    }
    table("Accuracy", "AutoClassifier", "Speak page", "1-NN DTW")
    for task, splits in tasks.items():
        row(task, *(accuracy(each, splits) for each in (automatic, nearest_by_ga, nearest_by_dtw)))


def rejecting(data: Dataset) -> None:
    """Three words are taught, and the others are not."""
    rng = np.random.default_rng(0)
    taught = []
    others = []
    for train, test in same_speaker(data, data):
        words = rng.choice(np.unique(train.labels), 3, replace=False)
        examples = train.select(np.isin(train.labels, words))
        for x, label in zip(test.series, test.labels, strict=True):
            gaps = mismatch(x, examples.series)
            (taught if label in words else others).append(is_strange(gaps, examples))
    table("Like none of the words", "Of taught words", "Of other words")
    row("Same speaker", f"{np.mean(taught):.1%}", f"{np.mean(others):.1%}")


def joined(sounds: list[Sound], pause: float, rng: np.random.Generator) -> tuple[Dataset, list]:
    """One recording of the sounds, and the second at which each one's turn ends."""
    rate = sounds[0].rate
    pieces = [np.pad(sound.samples[:, 0], (0, int(pause * rate))) for sound in sounds]
    samples = np.concatenate(pieces)
    samples += rng.normal(0, samples.std() / 100, len(samples))
    ends = np.cumsum([len(piece) for piece in pieces]) / rate
    return read_bytes("talk.wav", as_wav(samples, rate)), ends.tolist()


def finding(data: Dataset, sounds: list[Sound]) -> None:
    """The example is another take by the same speaker, in a file of its own."""
    rng = np.random.default_rng(0)
    table("Finding a word", "Precision", "Recall", "Precision if the number is given")
    for title, pause in (("With pauses", 0.3), ("Without pauses", 0)):
        counts = np.zeros(4)
        for speaker in np.unique(data.groups):
            own = (data.groups == speaker) & (takes_of(data) > 0)
            said = rng.choice(np.flatnonzero(own), WORDS_IN_RECORDING, replace=False)
            recording, ends = joined([sounds[at] for at in said], pause, rng)
            for example in np.flatnonzero((data.groups == speaker) & ~own):
                true = set(np.flatnonzero(data.labels[said] == data.labels[example]))
                hits = gak.find(data.select([example]), recording, n=WORDS_IN_RECORDING)
                turns = np.searchsorted(ends, (hits["start"] + hits["end"]) / 2)
                found = turns[: hits.attrs["count"]]
                given = turns[: len(true)]
                counts += len(true & set(found)), len(found), len(true), len(true & set(given))
        right, n_found, n_true, right_if_given = counts
        shares = right / n_found, right / n_true, right_if_given / n_true
        row(title, *(f"{share:.1%}" for share in shares))


def main(path: str, names: str) -> None:
    warnings.simplefilter("ignore")
    data = gak.load(path, names=names)
    with zipfile.ZipFile(path) as archive:
        files = {PurePosixPath(name).stem: name for name in archive.namelist()}
        sounds = [read_sound(io.BytesIO(archive.read(files[each]))) for each in data.ids]
    finding(data, sounds)
    rejecting(data)
    classifying(data, sounds)


if __name__ == "__main__":
    main(*sys.argv[1:])
