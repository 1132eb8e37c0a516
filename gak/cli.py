"""The `gak` command."""

import argparse
import io
import runpy
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

import gak
from gak.datasets import BUNDLED, DOWNLOADABLE, Dataset, csv_bytes, describe, write_whole
from gak.datasets.readers.source import LAYOUTS
from gak.engine.tasks import Progress
from gak.kernels import Kernel
from gak.paths import SITE

_READING_OPTIONS = ("layout", "label", "id", "time", "channels_first", "interpolate", "encoding")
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


def _kernel(arguments: argparse.Namespace, data: Dataset) -> Kernel:
    name, sigma, T = arguments.kernel, arguments.sigma, arguments.T
    if T is None and name in ("TGA", "SC"):
        raise ValueError(f"{name} needs a band. Give --T.")
    if name in ("DTW", "SC"):
        if sigma is not None:
            raise ValueError(f"{name} has no σ. Leave out --sigma.")
        return gak.DTW(T=T, temperature=arguments.temperature)
    sigma = gak.heuristic_sigma(data.series) if sigma is None else sigma
    if name != "DTAK":
        return gak.GA(sigma, T=T, temperature=arguments.temperature)
    if T is not None:
        raise ValueError("DTAK has no band. Leave out --T.")
    return gak.DTAK(sigma, temperature=arguments.temperature)


def _gram(arguments: argparse.Namespace) -> None:
    data = _load(arguments.data, _options(arguments))
    kernel, content = _kernel(arguments, data), io.BytesIO()
    with _cluster(arguments.scheduler) as executor, _bar("Gram matrix") as progress:
        gram = kernel(data.series, executor=executor, progress=progress)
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
    if arguments.new_label is not None:
        for_new["label"] = arguments.new_label
    train, new = _load(arguments.train, for_train), _load(arguments.new, for_new)
    if train.labels is None:
        raise ValueError(f"{arguments.train} has no labels to learn from. Add them, or name their column with --label.")
    if (channels := train.series[0].shape[1]) != new.series[0].shape[1]:
        raise ValueError(
            f"{arguments.new} has {new.series[0].shape[1]} channels, but {arguments.train} has {channels}."
        )
    with _bar("Tuning") as progress:
        model = gak.TunedSVC().fit(train.series, train.labels, progress=progress)
    with _bar("Labelling") as progress:
        predicted = model.predict(new.series, progress=progress)

    content = csv_bytes(pd.DataFrame({"series": range(len(predicted)), "predicted": predicted}))
    if arguments.output:
        write_whole(arguments.output, content)
    else:
        print("\n".join(content.decode("utf-8-sig").split("\r\n")), end="")
    report = sys.stdout if arguments.output else sys.stderr
    print(f"Chose {model.kernel_} with C={model.C_:g}", file=report)
    if new.labels is not None:
        print(f"Accuracy: {np.mean(predicted == new.labels):.1%} of {len(predicted)} series", file=report)


def _compare(arguments: argparse.Namespace) -> None:
    from gak.learn.experiment import summarise

    data = _load(arguments.data, _options(arguments))
    with _cluster(arguments.scheduler) as executor, _bar("Comparing") as progress:
        rows = gak.compare(data, repeats=arguments.repeats, executor=executor, progress=progress)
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
    add("--layout", choices=LAYOUTS, help="a row is a series (wide) or a time point (long)")
    for role in ("label", "id", "time"):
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
    add("--kernel", type=str.upper, choices=("GA", "TGA", "DTW", "SC", "DTAK"), default="GA", help="default: GA")
    add("--sigma", type=float, help="default: the heuristic")
    add("--T", type=int, help="the band; default: none")
    add("--temperature", type=float, default=1.0, help="default: 1")
    add("--scheduler", metavar="ADDRESS", help="compute on this Dask cluster")
    add("-o", "--output", type=_output(".npy", ".csv"), required=True, metavar="FILE", help=".npy or .csv")

    add = command(_classify, "tune a classifier on TRAIN, then label NEW", "train", "new")
    add("--new-label", type=_column, metavar="COLUMN", help="NEW's label column, where it differs from TRAIN's")
    add("-o", "--output", type=_output(".csv"), metavar="FILE", help="the labels, as .csv; default: print them")

    add = command(_compare, "run the paper's experiment", "data")
    add("--repeats", type=int, default=3, help="of the three folds; default: 3")
    add("--scheduler", metavar="ADDRESS", help="compute on this Dask cluster")
    add("-o", "--output", type=_output(".csv"), metavar="FILE", help="every fold's result, as .csv")
    return parser


def main(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        arguments.run(arguments)
    except (ValueError, OSError, MemoryError) as error:
        print("gak:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
