"""The `gak` command."""

import argparse
import io
import runpy
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

import gak
from gak.datasets import BUNDLED, DOWNLOADABLE, DataError, Dataset, csv_bytes, describe, with_channels, write_whole
from gak.datasets.readers.source import LAYOUTS
from gak.families import FAMILIES, PAPER_FAMILIES
from gak.heuristics import Scales, median_log
from gak.kernels import log_normalised, temper
from gak.learn.labelling import agreement, predictions
from gak.paths import SITE
from gak.progress import Progress

_ROLES = ("label", "id", "time")
_READING_OPTIONS = ("layout", *_ROLES, "channels_first", "interpolate", "encoding")
_DATA_HELP = "a set's name, such as GunPoint, or a file"


@contextmanager
def _bar(task: str) -> Iterator[Progress]:
    shape = "{desc} {percentage:3.0f}% {bar} {remaining} left"
    with tqdm(total=1.0, desc=task, bar_format=shape, disable=None, delay=0.3, leave=False) as bar:
        yield lambda done: bar.update(min(done, 1) - bar.n)


@contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("--scheduler needs Dask. In the clone, run: pip install '.[dask]'") from None
    with Client(address, timeout=10) as client:
        yield client.get_executor(pure=False)


def _options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name in _READING_OPTIONS if (value := getattr(arguments, name)) is not None}


def _load(source: str, options: dict[str, Any]) -> Dataset:
    with _bar("Reading") as progress:
        return gak.load(source, **options, progress=progress)


def _app(arguments: argparse.Namespace) -> None:
    sys.argv = ["streamlit", "run", str(SITE / "app.py")]
    if arguments.port:
        sys.argv.append(f"--server.port={arguments.port}")
    if arguments.address:
        # Naming the browser's address stops Streamlit from asking an outside service for ours.
        sys.argv += [f"--server.address={arguments.address}", f"--browser.serverAddress={arguments.address}"]
        hosts = ["*"] if arguments.address in ("0.0.0.0", "::") else [arguments.address, "127.0.0.1", "localhost"]
        sys.argv += [f"--server.allowedHosts={host}" for host in hosts]
    runpy.run_module("streamlit", run_name="__main__")


def _info(arguments: argparse.Namespace) -> None:
    data = _load(arguments.data, _options(arguments))
    for name, value in describe(data).items():
        print(f"{name}: {value}")
    for label, count in sorted(Counter([] if data.labels is None else data.labels.tolist()).items()):
        print(f"  {label!r}: {count}")


def _gram(arguments: argparse.Namespace) -> None:
    data, name, content = _load(arguments.data, _options(arguments)), arguments.kernel, io.BytesIO()
    family = FAMILIES[name]
    given = {flag: value for flag in ("sigma", "T", "temperature") if (value := getattr(arguments, flag)) is not None}
    for flag, words in (("sigma", "σ"), ("T", "band")):
        if flag in given and flag not in family.parameters:
            raise ValueError(f"{name} has no {words}. Leave out --{flag}.")
    if family.bands and "T" not in given:
        raise ValueError(f"{name} needs a band. Give --T.")
    kernel = family.make(**{"sigma": family.heuristic_sigma(Scales.of(data.series))} | given)
    with _cluster(arguments.scheduler) as executor, _bar("Gram matrix") as progress:
        logs = log_normalised(kernel, data.series, executor=executor, progress=progress)
    if family.temperatures and "temperature" not in given:
        kernel = replace(kernel, temperature=median_log(kernel, logs))
    gram = temper(logs, kernel.temperature)
    if arguments.output.suffix.lower() == ".npy":
        np.save(content, gram)
    else:
        np.savetxt(content, gram, fmt="%.17g", delimiter=",")
    write_whole(arguments.output, content.getvalue())
    print(f"Wrote the {len(gram)} x {len(gram)} Gram matrix of {kernel} to {arguments.output}")


def _classify(arguments: argparse.Namespace) -> None:
    options = _options(arguments)
    # The options describe files. With a named set and a file, they are for the file.
    named = [source in (*BUNDLED, *DOWNLOADABLE) for source in (arguments.train, arguments.new)]
    for_train, for_new = ({} if is_named and not all(named) else dict(options) for is_named in named)
    for_new |= {role: column for role in _ROLES if (column := getattr(arguments, f"new_{role}")) is not None}
    train = _load(arguments.train, for_train)
    try:
        new = _load(arguments.new, for_new)
    except DataError as error:
        if error.option in _ROLES:
            raise ValueError(f"{error} For this file alone, the flag is --new-{error.option}.") from error
        raise
    if train.labels is None:
        raise ValueError(f"{arguments.train} has no labels to learn from. Add them, or name their column with --label.")
    new = with_channels(new, train.series[0].shape[1], train.channel_names)  # before the long work
    with _bar("Tuning") as progress:
        model = gak.TunedSVC().fit(train, progress=progress)
    with _bar("Labelling") as progress:
        predicted = model.predict(new, progress=progress)

    content = csv_bytes(predictions(new, predicted))
    if arguments.output:
        write_whole(arguments.output, content)
    else:
        print(content.decode("utf-8-sig").replace("\r\n", "\n"), end="")
    report = sys.stdout if arguments.output else sys.stderr
    print(f"Chose {model.kernel_} with C={model.C_:g}", file=report)
    if new.labels is not None:
        print(agreement(new.labels, predicted, model.classes_), file=report)


def _compare(arguments: argparse.Namespace) -> None:
    from gak.learn.experiment import summarise

    data, kernels = _load(arguments.data, _options(arguments)), arguments.kernels or PAPER_FAMILIES
    with _cluster(arguments.scheduler) as executor, _bar("Comparing") as progress:
        rows = gak.compare(data, kernels=kernels, repeats=arguments.repeats, executor=executor, progress=progress)
    print(summarise(rows).to_string(index=False, na_rep="", float_format="{:.5g}".format))
    if arguments.output:
        write_whole(arguments.output, csv_bytes(rows))


def _column(text: str) -> str | bool:
    return False if text.lower() == "false" else text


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


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> Any:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def _parser() -> argparse.ArgumentParser:
    reading = _Parser(add_help=False)
    add = reading.add_argument_group("options that settle an ambiguous file").add_argument
    add("--layout", choices=LAYOUTS, help="a series to a row (wide) or a column, or a point to a row (long)")
    for role in _ROLES:
        add(f"--{role}", type=_column, metavar="COLUMN", help=f"the {role} column: a name, a position from 0, or false")
    add("--channels-first", action=argparse.BooleanOptionalAction, help="an array is (series, channel, time)")
    add("--interpolate", action="store_true", default=None, help="fill gaps linearly")
    add("--encoding", help="that of a text file which is not UTF-8")

    parser = _Parser(prog="gak", description="Global alignment kernels for time series.", allow_abbrev=False)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[..., None], about: str, *sources: str) -> Callable[..., Any]:
        parents = [reading] if sources else []
        sub = commands.add_parser(run.__name__[1:], help=about, description=about, parents=parents, allow_abbrev=False)
        sub.set_defaults(run=run)
        for source in sources:
            sub.add_argument(source, metavar=source.upper(), help=_DATA_HELP)
        return sub.add_argument

    add = command(_app, "serve the app")
    add("--port", type=int, help="default: 8501, or the next free one")
    add("--address", help="where to listen; default: this machine only")

    command(_info, "count a set's series, lengths, channels and classes", "data")

    add = command(_gram, "write a set's normalised Gram matrix", "data")
    add("--kernel", type=str.upper, choices=PAPER_FAMILIES, default="GA", help="default: GA")
    add("--sigma", type=float, help="default: the heuristic; for DTAK, the median distance between points")
    add("--T", type=int, help="the band; default: none")
    add("--temperature", type=float, help="default: 1 for GA and TGA, and the heuristic for the others")
    add("--scheduler", metavar="ADDRESS", help="compute on this Dask cluster")
    add("-o", "--output", type=_output(".npy", ".csv"), required=True, metavar="FILE", help=".npy or .csv")

    add = command(_classify, "tune a classifier on TRAIN, then label NEW", "train", "new")
    for role in _ROLES:
        add(f"--new-{role}", type=_column, metavar="COLUMN", help=f"NEW's {role} column, where it is not TRAIN's")
    add("-o", "--output", type=_output(".csv"), metavar="FILE", help="the labels, as .csv; default: print them")

    add = command(_compare, "run the paper's experiment", "data")
    add("--kernels", nargs="+", metavar="NAME", help="of DTW SC DTAK GA TGA (the default), tempered and '1-NN DTW'")
    add("--repeats", type=int, default=3, help="of the three folds; default: 3")
    add("--scheduler", metavar="ADDRESS", help="compute on this Dask cluster")
    add("-o", "--output", type=_output(".csv"), metavar="FILE", help="every fold's result, as .csv")
    return parser


def main(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        arguments.run(arguments)
    except BrokenPipeError:  # the reader, such as head, has had enough
        return 141
    except (ValueError, OSError, MemoryError) as error:
        print("gak:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
