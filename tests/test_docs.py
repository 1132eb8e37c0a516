"""The manual's examples run, its links lead somewhere, and it lists the public surface."""

import inspect
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import gak
from gak.cli import main
from gak.ui import navigation
from gak.ui.state import PARAMETERS
from tests.pages.driver import TABS, texts, visit

ROOT = Path(__file__).parents[1]
FILES = [*sorted(ROOT.glob("docs/*.md")), ROOT / "README.md", ROOT / "data/README.md"]
PAGES = {str(path.relative_to(ROOT)): path.read_text("utf-8") for path in FILES}
ADDRESSES = re.findall(
    r"http://localhost:8501[^\s)]*",
    "".join(PAGES[f"docs/{name}.md"] for name in ("lesson", "links", "draw", "sound", "timeline")),
)
PUBLIC = {
    gak: """
        AutoClassifier AutoClusterer AutoRegressor AutoSegmenter DTAK DTW Dataset GA Kernel
        KernelSVC KernelTransformer Sum TunedSVC Viewed barycentre compare diagnose evaluate find
        folds_of generate generate_workouts heuristic_sigma heuristic_temperature load load_model
        svm_errors theory views
    """,
    gak.views: "Averaged Centred Differences Resampled Step ZNormalised",
    gak.theory: """
        alignment counterexample delannoy dominance dominances kernel_pca lemma_1
        normalised_delannoy paths shift_sweep spectrum
    """,
}


def blocks(page, language):
    """A page's code blocks in one language, joined."""
    return "".join(re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL))


def first_column(markdown):
    """The first cell of each row of the tables, joined."""
    return " ".join(re.findall(r"^\|(.*?)\|", markdown, re.MULTILINE))


@pytest.fixture
def users_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("trials.csv").write_text("grade,t1,t2,t3\na,1,2,3\nb,3,2,1\n")
    for seed, name in enumerate(("train.csv", "new.csv")):
        gak.generate("cbf", n=12, length=20, seed=seed).save(name)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=() if page in ("README.md", "docs/torch.md") else pytest.mark.slow)
        for page in PAGES
        if blocks(page, "python")
    ],
)
def test_python_examples_run_and_print_what_they_say(page, users_files):
    code = blocks(page, "python")
    if "import torch" in code and not find_spec("torch"):
        pytest.skip("PyTorch is not installed.")
    Path("example.py").write_text(code, "utf-8")
    result = subprocess.run([sys.executable, "example.py"], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert result.stdout.splitlines() == re.findall(r"print\(.*  # (.*)", code)


@pytest.mark.parametrize("page", ["docs/api.md", "docs/classifier.md", "docs/improving.md"])
def test_commands_run(page, users_files):
    for command in blocks(page, "sh").splitlines():
        assert main(shlex.split(command, comments=True)[1:]) == 0


@pytest.mark.slow
def test_three_commands_lead_from_sensor_files_to_a_timeline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("recordings").mkdir()
    data = gak.generate_workouts(seconds=25)
    for at in range(4):
        table = pd.DataFrame(data.series[at], columns=data.channel_names)
        table.insert(0, "time (s)", data.times[at])
        if at < 3:
            table["label"] = data.point_labels[at]
        table.to_csv(f"recordings/p{at}_monday.csv" if at < 3 else "today.csv", index=False)
    for command in blocks("docs/timeline.md", "sh").splitlines():
        assert main(shlex.split(command, comments=True)[1:]) == 0

    segments = pd.read_csv("segments.csv")
    labels = segments["label"][segments["start"].searchsorted(data.times[3], side="right") - 1]
    assert np.mean(labels == data.point_labels[3]) > 0.9
    assert pd.read_csv("durations.csv")["duration"].sum() == pytest.approx(25)
    assert len(pd.read_csv("found.csv"))


@pytest.mark.parametrize("link", ADDRESSES)
@pytest.mark.slow
def test_links_into_the_app_open_as_written(link):
    address = urlsplit(link)
    page = address.path[1:].replace("_", " ") or "Start"
    query = dict(parse_qsl(address.query))
    app = visit(page, **query)
    assert query.keys() <= PARAMETERS.keys()
    assert not app.error
    assert "The default is shown" not in texts(app.warning)


@pytest.mark.parametrize("page", PAGES)
def test_links_between_pages_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists()
        if heading:
            pattern = rf"^#+ {heading.replace('-', '[ -]')}$"
            assert re.search(pattern, target.read_text("utf-8"), re.I | re.M), heading


def test_a_new_page_is_one_file_and_one_line(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "pages", tmp_path / "pages")
    shutil.copy(ROOT / "app.py", tmp_path)
    (tmp_path / "pages/Neighbours.py").write_text(blocks("docs/architecture.md", "py"), "utf-8")
    entry = navigation.Entry(navigation.USE, "group", "Has each series a neighbour?")
    monkeypatch.setitem(navigation.PAGES, "Neighbours", entry)
    copied_app = AppTest.from_file(str(tmp_path / "app.py"), default_timeout=180)
    app = visit("Neighbours", copied_app, set="cbf", sigma=0.5)

    scope = {}
    exec(app.code[0].value, scope)
    X = gak.generate("cbf").series
    expected = np.sort(gak.GA(0.5 * gak.heuristic_sigma(X))(X))[:, -2]
    np.testing.assert_array_equal(scope["numbers"], expected)
    assert app.metric[0].value == f"{expected.min():.3g}"


def test_the_readme_lists_every_page():
    assert all(f"({page})" in PAGES["README.md"] for page in PAGES if page.startswith("docs"))


@pytest.mark.parametrize("module", PUBLIC, ids=lambda module: module.__name__)
def test_the_public_names_are_pinned_and_documented(module):
    reference = first_column(PAGES["docs/api.md"].split("## From")[0])
    listed = dict(re.findall(rf"`{module.__name__}\.(\w+)(\(.*?\)|)`", reference))
    assert module.__all__ == PUBLIC[module].split() == sorted(listed)
    for name, signature in listed.items():
        if len(signature) > 2 and not signature.endswith("...)"):
            documented = set(re.findall(r"(?:\(|, )(\w+)", signature))
            taken = inspect.signature(getattr(module, name)).parameters.keys()
            assert documented == taken - {"executor", "progress"}


def test_the_addresses_and_parameters_are_documented():
    addresses, parameters = PAGES["docs/links.md"].split("## Parameters")
    assert set(re.findall(r"`(\w+)`", first_column(parameters))) == PARAMETERS.keys()
    for page, tabs in TABS.items():
        address = "" if page == "Start" else page.replace(" ", "_")
        assert f"| `/{address}` | `{'`, `'.join(tabs)}` |" in addresses
