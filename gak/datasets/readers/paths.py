"""What the paths of a folder's files say: the split, the label, the group, the take, the sensor."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from gak.datasets.errors import Answer, DataError, question
from gak.datasets.readers.cells import as_number
from gak.datasets.readers.file_names import entries_in
from gak.datasets.readers.names import MOTION_SENSOR, SUBJECT, TAKE, is_sensor
from gak.datasets.readers.options import Options

_SPLITS = {"train": False, "training": False, "test": True, "testing": True}


@dataclass(frozen=True)
class PathFacts:
    """As in test/s01/walk/take1/gyro.csv. What a path does not say is "".

    id: the rest of the path, without the sensor.
    take: what the files of one recording share, and by which recordings are sorted.
    """

    id: str = ""
    take: str = ""
    is_test: bool = False
    label: str = ""
    group: str = ""
    target: str = ""
    sensor: str = ""


def facts_of(paths: Sequence[PurePosixPath], options: Options) -> list[PathFacts]:
    """Each path's facts, by the option `names` and then by the folders."""
    named = [entries_of_name(path, options) for path in paths]
    stems = without_shared_folders(paths)
    takes, sensors = _takes_and_sensors(stems, named, options)
    claimed = {entries.get(role) for entries in named for role in ("group", "target")}
    facts = _of_folders(takes, not any(sensors), claimed)
    return [
        replace(each, **entries | {"sensor": sensor})  # type: ignore[arg-type]
        for each, entries, sensor in zip(facts, named, sensors, strict=True)
    ]


def entries_of_name(path: PurePosixPath, options: Options) -> dict[str, str]:
    """What the option `names` finds in a path."""
    pattern = options.given_or_remembered("names")
    entries = (pattern and entries_in(path, pattern)) or {}
    if options.names and not entries:
        raise DataError(
            f"The name {path} does not fit names={pattern!r}. "
            "Rename the file, or change the pattern."
        )
    is_unknown = entries.get("label") not in (options.classes or ())
    if options.names is None and is_unknown:  # a new file may be called anything, such as new_1
        entries.pop("label", None)
    if options.names is None and as_number(entries.get("target", "")) is None:
        entries.pop("target", None)
    return entries


def without_shared_folders(paths: Sequence[PurePosixPath]) -> list[str]:
    """The paths below the folders that all share, and without their suffixes."""
    levels = list(zip(*(path.parts[:-1] for path in paths), strict=False))
    n_shared = next((at for at, names in enumerate(levels) if len(set(names)) > 1), len(levels))
    return ["/".join([*path.parts[n_shared:-1], path.stem]) for path in paths]


def _of_folders(takes: list[str], has_files: bool, claimed: set[str | None]) -> list[PathFacts]:
    """Folders may name the split, subjects or takes. The first of any others is the label.

    claimed: the names that the option `names` has given another role.
    """
    parts = [take.split("/") for take in takes]
    depth = max(map(len, parts)) - 1
    levels = [{each[at] for each in parts if at < len(each) - 1} for at in range(depth)]
    if not has_files and not depth:  # walk/acc.csv and run/acc.csv: the take is all that there is
        levels = [set(takes) - {""}]
        parts = [[take, take] for take in takes]

    roles: dict[str, int] = {}
    for at, names in enumerate(levels):
        if {_SPLITS.get(name.lower()) for name in names} == {False, True}:
            roles.setdefault("split", at)
        elif all(map(SUBJECT.fullmatch, names)):
            roles.setdefault("group", at)
        elif not all(map(TAKE.fullmatch, names)) and not names <= claimed:
            roles.setdefault("label", at)

    are_subjects = all(SUBJECT.fullmatch(each[-1]) and each[-1][:3].isalpha() for each in parts)

    def facts(own: list[str]) -> PathFacts:
        found = {role: own[at] for role, at in roles.items() if at < len(own) - 1}
        hidden = [roles[role] for role in found if role != "group"]
        if are_subjects:
            found.setdefault("group", own[-1])
        id = "/".join(dict.fromkeys(name for at, name in enumerate(own) if at not in hidden))
        is_test = _SPLITS.get(found.pop("split", "").lower(), False)
        return PathFacts(id, "/".join(own), is_test, **found)

    return list(map(facts, parts))


# Sensors


def _takes_and_sensors(
    stems: list[str], named: list[dict[str, str]], options: Options
) -> tuple[list[str], list[str]]:
    """Each path without its sensor, and that sensor. It is "" if each file is a recording."""
    sensors = [entries.get("sensor", "") for entries in named]
    if not all(sensors):
        sensors = sensors_of(stems) if options.sensor is None else []
    channels = options.training_channels
    if channels and not any(name.startswith(tuple(set(sensors))) for name in channels):
        sensors = []  # the model takes each file alone
    if sensors:
        return list(map(_without, stems, sensors)), sensors
    if options.sensor is None and options.names is None and not options.is_to_label:
        _check_for_shared_names(stems)
    return stems, [""] * len(stems)


def sensors_of(stems: list[str]) -> list[str]:
    """Each file's sensor, if the names show that several files make a take. Or else nothing."""
    names = [stem.rpartition("/")[2] for stem in stems]
    words = list(map(_motion_sensor_in, names))
    if all(words) and _are_takes_alike(stems, words):
        return words
    are_distinct = all(
        sum(map(is_sensor, each)) > 1
        and len({re.sub(r"\d", "", name) for name in each}) == len(each)
        for each in _by_take(stems, names).values()
    )
    return names if are_distinct else []


def _motion_sensor_in(name: str) -> str:
    match = MOTION_SENSOR.search(name)
    return match[0] if match else ""


def _check_for_shared_names(stems: list[str]) -> None:
    """The same words in every folder of a take or a subject are sensors, or else classes."""
    folders, _, names = zip(*(stem.rpartition("/") for stem in stems), strict=True)
    tops = {stem.partition("/")[0] for stem in stems if "/" in stem}
    if len(tops) > 1 and all(map(is_sensor, tops)) and len(set(folders)) == len(tops):
        cause = "The folders are named like sensors. Are their files to be joined by time?"
        raise question(cause, [Answer("names", "{sensor}/*"), Answer("sensor", False)])

    words = {_motion_sensor_in(name).lower() for name in names}
    if len(words) > 1 and all(words):
        cause = (
            f"The files are named for the sensors {', '.join(sorted(words))}, but not for takes "
            "that they share. Put each take's files in a folder, or read them apart."
        )
        raise question(cause, [Answer("sensor", False)])

    owners = [folder.rpartition("/")[2] for folder in folders]
    are_subjects = all(map(SUBJECT.fullmatch, owners))
    are_takes = all(map(TAKE.fullmatch, owners)) or all("/" in folder for folder in folders)
    are_words = all(len(name) > 1 and not re.search(r"\d", name) for name in names)
    is_shared = len(set(folders)) > 1 and _are_takes_alike(stems, list(names))
    if (are_subjects or are_takes) and are_words and is_shared:
        cause = (
            f"Every folder has the files {', '.join(sorted(set(names))[:5])}. "
            "Are those the sensors of one take, or classes, or neither?"
        )
        patterns = ["{label}", "{sensor}"] if are_subjects else ["{sensor}", "{label}"]
        answers = [Answer("names", pattern) for pattern in patterns]
        raise question(cause, [*answers, Answer("sensor", False)])


def _are_takes_alike(stems: list[str], sensors: list[str]) -> bool:
    """Whether most takes have all the sensors, and there are several of those."""
    takes = _by_take(stems, sensors).values()
    kinds = set(sensors)
    n_whole = sum(set(each) == kinds for each in takes)
    return len(kinds) > 1 and n_whole > len(takes) / 2


def _by_take(stems: list[str], sensors: list[str]) -> dict[str, list[str]]:
    takes = defaultdict(list)
    for stem, sensor in zip(stems, sensors, strict=True):
        takes[_without(stem, sensor)].append(sensor)
    return takes


def _without(stem: str, sensor: str) -> str:
    """walk/take1 for walk/take1_gyro and for walk/take1/gyro."""
    before, found, after = stem.rpartition(sensor)
    after = re.sub(r"(?i)[_ -]?[\d.]+ ?hz", "", after)  # each sensor may have its own rate
    return (before.rstrip("/_-. ") + after).strip("/_-. ") if found else stem
