"""AUSLAN's .tar.gz: folders tctodd1 to tctodd9, each with files <sign>-<k>.tsd of 22 columns."""

import re
import tarfile

import numpy as np

from gak.datasets import limits
from gak.datasets.errors import DataError, damaged
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.source import Source

_RECORDING = re.compile(r"(?:^|/)([^/.][^/]*)-\d+\.tsd$")
_SAME_SIGN = {"her": "his_hers"}  # one folder names it otherwise


def read_auslan(source: Source) -> RawSet:
    source.options.allow("AUSLAN's archive")
    recordings = {}
    unpacked = 0
    with damaged(".tar.gz file"), tarfile.open(fileobj=source.stream, mode="r:gz") as archive:
        for count, member in enumerate(archive, 1):
            unpacked += member.size
            limits.check_counts(files=count)
            limits.check_bytes(unpacked, limits.MAX_UNPACKED_BYTES, "Unpacked, the data")
            sign = _RECORDING.search(member.name)
            stream = archive.extractfile(member) if sign and member.isfile() else None
            if sign and stream:
                recordings[member.name] = np.loadtxt(stream, ndmin=2), sign[1]
    if not recordings:
        raise DataError(
            "There are no .tsd files in it, as in AUSLAN's. "
            "Unpack any other .tar.gz, and load its folder."
        )
    raw = RawSet()
    for name, (series, label) in sorted(recordings.items()):
        raw.add(series, name, labels=_SAME_SIGN.get(label, label))
    return raw
