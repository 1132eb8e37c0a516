"""The sets that can be loaded by name."""

import csv
from dataclasses import dataclass

from gak.paths import SITE

DATA = SITE / "data"
_UCR = "the UCR archive (Dau et al., 2018)"
_UEA = "the UEA archive (Bagnall et al., 2018)"


@dataclass(frozen=True)
class Entry:
    """What a bundled set holds, and whom it is from."""

    about: str
    credit: str


BUNDLED = {
    "JapaneseVowels": Entry(
        "Twelve speech coefficients as nine people say the same two vowels; "
        "the class is the speaker.",
        f"M. Kudo, J. Toyama and M. Shimbo; UCI, doi:10.24432/C5NS47; this copy is from {_UEA}",
    ),
    "Libras": Entry(
        "The x and y of a hand as it makes one of 15 movements of Brazilian sign language.",
        "D. Dias, S. Peres and H. Bíscaro; UCI, doi:10.24432/C5GC82",
    ),
    "GunPoint": Entry(
        "One coordinate of a hand that either draws a replica gun or only points a finger.",
        f"From {_UCR}",
    ),
    "ItalyPowerDemand": Entry(
        "A day of Italy's demand for electricity; "
        "the class is the cold or the warm half of the year.",
        f"From {_UCR}",
    ),
    "ArrowHead": Entry(
        "The outlines of three types of arrowhead, each unrolled into a series.",
        f"L. Ye and E. Keogh; from {_UCR}",
    ),
    "BasicMotions": Entry(
        "Ten seconds of a smart watch's six motion sensors "
        "during standing, walking, running or badminton.",
        f"From {_UEA}",
    ),
    "PickupGestureWiimoteZ": Entry(
        "One axis of acceleration as ten people pick up a game controller; "
        "the class is the person.",
        f"J. Guna, I. Humar and M. Pogačnik, edited by H. A. Dau; from {_UCR}",
    ),
}

# The Zenodo record of each UCR and UEA set that is not bundled.
RECORDS = {
    row["name"]: int(row["record"])
    for row in csv.DictReader((DATA / "records.csv").read_text(encoding="utf-8").splitlines())
}
DOWNLOADABLE = sorted([*RECORDS, "AUSLAN"])
