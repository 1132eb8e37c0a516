"""The commands' arguments and their help."""

import argparse
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

from gak.cli import commands, serving
from gak.datasets.readers.date_order import DATE_ORDERS
from gak.datasets.readers.options import LAYOUTS, NAMED_ROLES
from gak.datasets.writing import check_writable
from gak.families import PAPER_FAMILIES
from gak.text import printable

AddArgument = Callable[..., Any]

_DATA_HELP = "a set's name, such as GunPoint, a file or a folder"
_MODEL_HELP = "a file that gak fit, gak cluster or a model's save wrote"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> Any:
        self.exit(2, f"{self.prog}: {printable(message)}. See {self.prog} --help.\n")


def make_parser() -> argparse.ArgumentParser:
    about = "Global alignment kernels for time series."
    parser = _Parser(prog="gak", description=about, allow_abbrev=False)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for add_command in (
        _app,
        _info,
        _gram,
        _classify,
        _fit,
        _predict,
        _evaluate,
        _report,
        _find,
        _cluster,
        _compare,
    ):
        add_command(subparsers)
    return parser


def check_outputs(arguments: argparse.Namespace) -> None:
    """Each can be written, and takes the place of no input, nor of a file in an input folder."""
    named = list(
        filter(None, (getattr(arguments, name, None) for name in ("output", "save", "durations")))
    )
    for path in named:
        check_writable(path)
    outputs = [path.resolve() for path in named if path.exists()]
    sources = [Path(getattr(arguments, name)).expanduser() for name in arguments.sources]
    for output, source in product(outputs, filter(Path.exists, sources)):
        if any(map(source.samefile, (output, *output.parents))):
            raise ValueError(
                f"Writing {output.name} would overwrite the data in {source}. Choose another name."
            )


# The commands


def _command(
    subparsers: Any, run: Callable[..., None], about: str, *sources: str, computes: bool = True
) -> AddArgument:
    parser = subparsers.add_parser(run.__name__, help=about, description=about, allow_abbrev=False)
    parser.set_defaults(run=run, sources=sources)
    for source in sources:
        words = _MODEL_HELP if source == "model" else _DATA_HELP
        parser.add_argument(source, metavar=source.upper(), help=words)
    if sources:
        _add_reading(parser.add_argument_group("how to read a file").add_argument)
    if computes:
        parser.add_argument("--scheduler", metavar="ADDRESS", help="compute on this Dask cluster")
    return parser.add_argument


def _app(subparsers: Any) -> None:
    add = _command(subparsers, serving.app, "serve the app", computes=False)
    add("--port", type=int, help="default: 8501, or the next free one")
    add("--address", help="where to listen; default: this machine only")
    words = "a name that visitors use, such as a proxy's"
    add("--host", action="append", default=[], metavar="NAME", help=words)
    add("--base-path", metavar="PATH", help="serve under this path, such as /gak")


def _info(subparsers: Any) -> None:
    about = "describe a set and how its table is read, or a saved model"
    _command(subparsers, commands.info, about, "data", computes=False)


def _gram(subparsers: Any) -> None:
    add = _command(subparsers, commands.gram, "write a set's normalised Gram matrix", "data")
    add("--kernel", type=str.upper, choices=PAPER_FAMILIES, default="GA", help="default: GA")
    words = "default: the heuristic; for DTAK, the median distance between points"
    add("--sigma", type=float, help=words)
    add("--T", type=int, help="the band; default: none")
    add("--temperature", type=float, help="default: 1 for GA and TGA, and else the heuristic")
    _add_output(add, ".npy or .csv", (".npy", ".csv"), required=True)


def _classify(subparsers: Any) -> None:
    about = "learn TRAIN's labels or targets, then predict those of NEW"
    add = _command(subparsers, commands.classify, about, "train", "new")
    for role in NAMED_ROLES:
        words = f"NEW's {role} column, where it is not TRAIN's"
        add(f"--new-{role}", type=_column, metavar="COLUMN", help=words)
    words = "NEW's lines to skip, where they are not TRAIN's"
    add("--new-skip", type=lines, metavar="LINES", help=words)
    words = "answer for each window of NEW, and not for each recording"
    add("--new-window", type=extent, metavar="LENGTH", help=words)
    words = "the parts of NEW's file names, where they are not TRAIN's"
    add("--new-names", metavar="PATTERN", help=words)
    add("--new-rate", type=float, metavar="HZ", help="NEW's points a second, if they are others")
    add("--new-sheet", metavar="SHEET", help="NEW's sheet, where it is not TRAIN's")
    _add_by_position(add)
    _add_segments(add)
    _add_durations(add)
    _add_output(add, "the predictions or segments, as .csv; default: print them")


def _fit(subparsers: Any) -> None:
    about = "learn the labels or targets of all of DATA, and keep the model"
    add = _command(subparsers, commands.fit, about, "data")
    _add_balanced(add)
    _add_segments(add)
    _add_output(add, "the model, as .npz", (".npz",), required=True, metavar="MODEL")


def _predict(subparsers: Any) -> None:
    about = "read NEW as the training file was read, and predict for each of its series"
    add = _command(subparsers, commands.predict, about, "model", "new")
    _add_by_position(add)
    _add_durations(add)
    _add_output(add, "the predictions or segments, as .csv; default: print them")


def _evaluate(subparsers: Any) -> None:
    about = "estimate how well a model does on series that it has not seen"
    add = _command(subparsers, commands.evaluate, about, "data")
    words = "TunedSVC, sklearn.svm.SVC…; default: the automatic model that suits DATA"
    add("--model", metavar="NAME", help=words)
    _add_folds(add)
    _add_balanced(add)
    _add_segments(add)
    _add_output(add, "every tested series' prediction, or segment, as .csv")


def _report(subparsers: Any) -> None:
    about = "test the automatic model, say how to improve it, and write a page to hand over"
    add = _command(subparsers, commands.report, about, "data")
    _add_folds(add)
    _add_balanced(add)
    _add_segments(add)
    _add_output(add, "the report, as .html", (".html", ".htm"), required=True)


def _find(subparsers: Any) -> None:
    about = "find each occurrence of EXAMPLE in RECORDING, which the flags describe"
    add = _command(subparsers, commands.find, about, "example", "recording")
    words = "take only this part of EXAMPLE: times from its beginning, or else positions"
    add("--between", type=float, nargs=2, metavar=("START", "END"), help=words)
    add("-n", type=int, metavar="COUNT", help="default: as many as stand out")
    _add_output(add, "the occurrences, as .csv; default: print them")


def _cluster(subparsers: Any) -> None:
    about = "find which series belong together, and how typical each is"
    add = _command(subparsers, commands.cluster, about, "data")
    words = "default: as many as stand apart"
    add("-k", "--clusters", type=int, metavar="COUNT", help=words)
    add("--save", type=_output(".npz"), metavar="MODEL", help="keep the model too, for gak predict")
    _add_output(add, "the clusters, as .csv; default: print them")


def _compare(subparsers: Any) -> None:
    add = _command(subparsers, commands.compare, "run the paper's experiment", "data")
    words = "of DTW SC DTAK GA TGA (default), tempered automatic '1-NN DTW'"
    add("--kernels", nargs="+", metavar="NAME", help=words)
    add("--repeats", type=int, default=3, help="of the three folds; default: 3")
    _add_output(add, "every fold's result, as .csv")


# Flags that several commands have


def _add_reading(add: AddArgument) -> None:
    words = "wide, long or columns, perhaps with -header or -no-header"
    add("--layout", choices=LAYOUTS, metavar="LAYOUT", help=words)
    for role in NAMED_ROLES:
        words = f"the {role} column: a name, a position from 0, or false"
        words += "; or several, with commas between them" if role == "id" else ""
        add(f"--{role}", type=_column, metavar="COLUMN", help=words)
    words = "a count of leading lines, or line numbers such as [2] or 2,5"
    add("--skip", type=lines, metavar="LINES", help=words)
    for flag, purpose in (("--drop", "to leave out"), ("--channels", "to keep as the only values")):
        words = f"columns {purpose}, with commas between them"
        add(flag, action="append", metavar="COLUMNS", help=words)
    words = "what the parts of a file's name mean, such as '{label}_{group}_*'"
    add("--names", metavar="PATTERN", help=words)
    add("--rate", type=float, metavar="HZ", help="points a second, where the file does not say")
    add("--date-order", choices=DATE_ORDERS, help="for dates such as 01/02/24")
    words = "cut windows of so many points, or such as 2s or 1d; runs takes each segment whole"
    add("--window", type=extent, metavar="LENGTH", help=words)
    words = "from one window's start to the next; default: no overlap"
    add("--step", type=extent, metavar="LENGTH", help=words)
    words = "an array is (series, channel, time)"
    add("--channels-first", action=argparse.BooleanOptionalAction, help=words)
    add("--interpolate", action="store_true", default=None, help="fill missing values linearly")
    add("--sheet", help="a workbook's sheet: its title, or its position from 0")
    add("--encoding", help="that of a text file which is not UTF-8")


def _add_output(
    add: AddArgument, words: str, suffixes: tuple[str, ...] = (".csv",), **options: Any
) -> None:
    options.setdefault("metavar", "FILE")
    add("-o", "--output", type=_output(*suffixes), help=words, **options)


def _add_folds(add: AddArgument) -> None:
    add("--folds", type=int, help="default: the set's own split, or else 5")


def _add_balanced(add: AddArgument) -> None:
    words = "give each class the same weight, however few series it has"
    add("--balanced", action="store_true", help=words)


def _add_segments(add: AddArgument) -> None:
    words = (
        "learn to label each moment, even from recordings of one label. --window is then its own"
    )
    add("--segments", action="store_true", help=words)


def _add_durations(add: AddArgument) -> None:
    words = "for a segmenter, write each label's total duration too, as .csv"
    add("--durations", type=_output(".csv"), metavar="FILE", help=words)


def _add_by_position(add: AddArgument) -> None:
    words = "match NEW's channels by their order, whatever their names"
    add("--by-position", action="store_true", default=None, help=words)


# From a flag's text to its value. argparse names these functions in its messages.


def _column(text: str) -> str | bool:
    return False if text.lower() == "false" else text


def lines(text: str) -> int | list[int]:
    numbers = filter(str.strip, text.strip("[]").split(","))
    return int(text) if text.isdigit() else list(map(int, numbers))


def extent(text: str) -> int | str:
    return int(text) if text.lstrip("-").isdecimal() else text


def _output(*suffixes: str) -> Callable[[str], Path]:
    """Checks the name before the work starts, so that a slip does not lose the result."""

    def checked(text: str) -> Path:
        path = Path(text).expanduser()
        if path.suffix.lower() not in suffixes:
            raise argparse.ArgumentTypeError(f"the name must end in {' or '.join(suffixes)}")
        if not path.parent.is_dir():
            raise argparse.ArgumentTypeError(f"there is no folder {path.parent}")
        return path

    return checked
