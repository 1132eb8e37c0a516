"""The commands' arguments and their help."""

import argparse
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

from gak.cli import commands, serving
from gak.datasets.readers.options import LAYOUTS, NAMED_ROLES
from gak.families import PAPER_FAMILIES

_DATA_HELP = "a set's name, such as GunPoint, a file or a folder"
_BALANCED_HELP = "give each class the same weight, however few series it has"


def _column(text: str) -> str | bool:
    return False if text.lower() == "false" else text


def lines(text: str) -> int | list[int]:
    return int(text) if text.isdigit() else [int(number) for number in text.strip("[],").split(",")]


def window(text: str) -> int | str:
    return text if text == "runs" else int(text)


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


def refuse_to_overwrite(arguments: argparse.Namespace) -> None:
    """No output may take the place of an input, or of a file in an input folder."""
    outputs = [
        path.resolve() for name in ("output", "save") if (path := getattr(arguments, name, None))
    ]
    inputs = [
        path
        for name in arguments.sources
        if (path := Path(getattr(arguments, name)).expanduser()).exists()
    ]
    for output, source in product(filter(Path.exists, outputs), inputs):
        if any(map(source.samefile, (output, *output.parents))):
            raise ValueError(
                f"Writing {output.name} would overwrite the data in {source}. Choose another name."
            )


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> Any:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def make_parser() -> argparse.ArgumentParser:
    reading = _Parser(add_help=False)
    add = reading.add_argument_group("how to read a file").add_argument
    add(
        "--layout",
        choices=LAYOUTS,
        metavar="LAYOUT",
        help="wide, long or columns, perhaps with -header or -no-header",
    )
    for role in NAMED_ROLES:
        add(
            f"--{role}",
            type=_column,
            metavar="COLUMN",
            help=f"the {role} column: a name, a position from 0, or false",
        )
    add(
        "--skip",
        type=lines,
        metavar="LINES",
        help="a count of leading lines, or line numbers such as [2] or 2,5",
    )
    for flag, words in (("--drop", "to leave out"), ("--channels", "to keep as the only values")):
        add(
            flag,
            action="append",
            metavar="COLUMNS",
            help=f"columns {words}, with commas between them",
        )
    add(
        "--window",
        type=window,
        metavar="POINTS",
        help="cut recordings into windows; runs takes each stretch whole",
    )
    add(
        "--step",
        type=int,
        metavar="POINTS",
        help="from one window's start to the next; default: no overlap",
    )
    add(
        "--channels-first",
        action=argparse.BooleanOptionalAction,
        help="an array is (series, channel, time)",
    )
    add("--interpolate", action="store_true", default=None, help="fill gaps linearly")
    add("--encoding", help="that of a text file which is not UTF-8")

    parser = _Parser(
        prog="gak", description="Global alignment kernels for time series.", allow_abbrev=False
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        run: Callable[..., None], about: str, *sources: str, computes: bool = True
    ) -> Callable[..., Any]:
        parents = [reading] if sources else []
        sub = subparsers.add_parser(
            run.__name__, help=about, description=about, parents=parents, allow_abbrev=False
        )
        sub.set_defaults(run=run, sources=sources)
        for source in sources:
            sub.add_argument(
                source,
                metavar=source.upper(),
                help="a file that gak fit or gak cluster wrote"
                if source == "model"
                else _DATA_HELP,
            )
        if computes:
            sub.add_argument("--scheduler", metavar="ADDRESS", help="compute on this Dask cluster")
        return sub.add_argument

    add = command(serving.app, "serve the app", computes=False)
    add("--port", type=int, help="default: 8501, or the next free one")
    add("--address", help="where to listen; default: this machine only")
    add(
        "--host",
        action="append",
        default=[],
        metavar="NAME",
        help="a name that visitors use, such as a proxy's",
    )
    add("--base-path", metavar="PATH", help="serve under this path, such as /gak")

    command(
        commands.info,
        "show a set's sizes, classes and ranges, and how its table is read",
        "data",
        computes=False,
    )

    add = command(commands.gram, "write a set's normalised Gram matrix", "data")
    add("--kernel", type=str.upper, choices=PAPER_FAMILIES, default="GA", help="default: GA")
    add(
        "--sigma",
        type=float,
        help="default: the heuristic; for DTAK, the median distance between points",
    )
    add("--T", type=int, help="the band; default: none")
    add(
        "--temperature",
        type=float,
        help="default: 1 for GA and TGA, and the heuristic for the others",
    )
    add(
        "-o",
        "--output",
        type=_output(".npy", ".csv"),
        required=True,
        metavar="FILE",
        help=".npy or .csv",
    )

    add = command(
        commands.classify,
        "learn TRAIN's labels or targets, then predict those of NEW",
        "train",
        "new",
    )
    for role in NAMED_ROLES:
        add(
            f"--new-{role}",
            type=_column,
            metavar="COLUMN",
            help=f"NEW's {role} column, where it is not TRAIN's",
        )
    add(
        "--new-skip",
        type=lines,
        metavar="LINES",
        help="NEW's lines to skip, where they are not TRAIN's",
    )
    add(
        "-o",
        "--output",
        type=_output(".csv"),
        metavar="FILE",
        help="the labels, as .csv; default: print them",
    )

    add = command(
        commands.fit, "learn the labels or targets of all of DATA, and keep the model", "data"
    )
    add("--balanced", action="store_true", help=_BALANCED_HELP)
    add(
        "-o",
        "--output",
        type=_output(".npz"),
        required=True,
        metavar="MODEL",
        help="the model, as .npz",
    )

    add = command(
        commands.predict, "predict for NEW, with typicality and any probabilities", "model", "new"
    )
    add(
        "-o",
        "--output",
        type=_output(".csv"),
        metavar="FILE",
        help="the predictions, as .csv; default: print them",
    )

    add = command(
        commands.evaluate, "estimate how well a model does on series that it has not seen", "data"
    )
    add(
        "--model",
        metavar="NAME",
        help="TunedSVC, sklearn.svm.SVC…; default: AutoClassifier or AutoRegressor",
    )
    add("--folds", type=int, help="default: the set's own split, or else 5")
    add("--balanced", action="store_true", help=_BALANCED_HELP)
    add(
        "-o",
        "--output",
        type=_output(".csv"),
        metavar="FILE",
        help="every tested series' prediction, as .csv",
    )

    add = command(
        commands.cluster, "find which series belong together, and how typical each is", "data"
    )
    add(
        "-k",
        "--clusters",
        type=int,
        metavar="COUNT",
        help="default: the number with the best silhouette",
    )
    add("--save", type=_output(".npz"), metavar="MODEL", help="keep the model too, for gak predict")
    add(
        "-o",
        "--output",
        type=_output(".csv"),
        metavar="FILE",
        help="the clusters, as .csv; default: print them",
    )

    add = command(commands.compare, "run the paper's experiment", "data")
    add(
        "--kernels",
        nargs="+",
        metavar="NAME",
        help="of DTW SC DTAK GA TGA (default), tempered automatic '1-NN DTW'",
    )
    add("--repeats", type=int, default=3, help="of the three folds; default: 3")
    add("-o", "--output", type=_output(".csv"), metavar="FILE", help="every fold's result, as .csv")
    return parser
