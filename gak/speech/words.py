"""Takes of spoken words, in named classes."""

import io
import re
import zipfile
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self
from urllib.parse import unquote

import numpy as np

from gak.datasets import limits
from gak.datasets.dataset import Dataset
from gak.datasets.errors import DataError, located
from gak.datasets.readers.cells import natural_order
from gak.datasets.readers.formats import SOUNDS, format_of
from gak.datasets.readers.members import Member, data_files, members_of_folder, members_of_zip
from gak.datasets.readers.sound import HISTORY, hear
from gak.datasets.sounds import CHANNELS
from gak.paths import SITE
from gak.sound.files import is_plain_wav, wav_bytes
from gak.sound.hearing import Heard
from gak.sound.spectra import RATE
from gak.teaching.examples import Examples, tidy_name

MAX_SECONDS = 4  # of a take, without the silence around it
_MOST_BYTES = 2 * RATE * MAX_SECONDS + 100  # A file that is no larger can be kept as it is.
SAMPLES = {"slow_maybe": "A slow “maybe”", "quick_yes": "A quick “yes”", "orchestra": "“Orchestra”"}
_SYNTHESISED = SITE / "data" / "words"
# What no folder's name may hold on some system, and what would hide the folder from `gak.load`.
_UNSAFE = re.compile(r'[%/\\:*?"<>|\x00-\x1f]|^[._~]|\.$')


@dataclass(frozen=True, eq=False)
class Take:
    """A short sound. `wav` is all that is kept of it, so a saved take gives the same frames."""

    wav: bytes
    heard: Heard

    @classmethod
    def of(cls, content: bytes) -> "Take":
        """From the content of any sound file."""
        heard = hear(content)
        seconds = len(heard.samples) / RATE
        if seconds > MAX_SECONDS:
            raise DataError(
                f"This sound lasts {seconds:.1f} seconds, and a word may last {MAX_SECONDS}. "
                "Say one word at a time, in a quiet place."
            )
        if len(content) <= _MOST_BYTES and is_plain_wav(content):
            return cls(content, heard)
        wav = wav_bytes(heard.samples, RATE)
        return cls(wav, hear(wav))


@dataclass(frozen=True, eq=False)
class Words(Examples[Take]):
    noun = "recordings"
    file_name = "words.zip"

    @classmethod
    def opened(cls, file_name: str, content: bytes) -> Self:
        """From a .zip that has a folder of sounds for each class."""
        with located(file_name):
            return cls.of_files(members_of_zip(io.BytesIO(content)))

    @classmethod
    def of_files(cls, members: list[Member]) -> Self:
        members, _ = data_files(members)
        depths = {len(each.path.parts) for each in members}
        holders = {each.path.parent.parent for each in members}
        are_sounds = all(format_of(each.name) in SOUNDS for each in members)
        if not are_sounds or 1 in depths or len(holders) > 1:
            raise DataError(
                "This page opens a .zip with a folder of WAV or FLAC files for each word, and "
                "no folders within those. Other sets open on the Data page."
            )
        cls.check_room(len({each.path.parent.name for each in members}), len(members))
        size = sum(each.size for each in members)
        limits.check_bytes(size, limits.MAX_UPLOAD_BYTES, "Unpacked, the file")

        classes: dict[str, tuple[Take, ...]] = {}
        for member in sorted(members, key=lambda each: natural_order(each.name)):
            with located(member.name):
                name = tidy_name(unquote(member.path.parent.name))
                classes[name] = (*classes.get(name, ()), Take.of(member.content()))
        return cls(classes)

    @cached_property
    def files(self) -> dict[str, tuple[str, Take]]:
        """Each take and its class, by its path in the saved file, in the order of `gak.load`."""
        files: dict[str, tuple[str, Take]] = {}
        for name in sorted(self.classes, key=natural_order):
            folder = _UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", name)
            for take in self.classes[name]:
                files[f"{folder}/{len(files) + 1}.wav"] = name, take
        return files

    def saved(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for path, (_, take) in self.files.items():
                archive.writestr(path, take.wav)
        return buffer.getvalue()

    @property
    def takes(self) -> list[Take]:
        """In the order of `dataset`."""
        return [take for _, take in self.files.values()]

    @cached_property
    def dataset(self) -> Dataset:
        if not self.count:
            raise DataError(
                "There are no words yet. Teach some on the Speak page, or pick another set."
            )
        return Dataset(
            [take.heard.frames for take in self.takes],
            np.array([name for name, _ in self.files.values()]),
            "words",
            ids=np.arange(1, self.count + 1),
            channel_names=CHANNELS,
            times=[take.heard.times for take in self.takes],
            **HISTORY,
        )


@cache
def synthesised() -> Words:
    """The examples with which a visitor begins."""
    return Words.of_files(members_of_folder(_SYNTHESISED / "examples"))


@cache
def sample(name: str) -> Take:
    """One of the SAMPLES."""
    return Take.of((_SYNTHESISED / "samples" / f"{name}.wav").read_bytes())
