"""Opens pages without a browser."""

import runpy
import time

import numpy as np
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

import gak
from gak.datasets import digest
from gak.paths import SITE
from gak.ui.calls import Call
from gak.ui.shell import PAGES, path_of

# AppTest would search every installed package for components at each visit, which takes longer than most pages.
BidiComponentManager.discover_and_register_components = lambda *_, **__: None

TABS = {name: list(runpy.run_path(str(SITE / path_of(name)))["page"].tabs) for name in PAGES}
EVERY_TAB = [(page, view) for page, views in TABS.items() for view in views]


def run(app):
    app.run()
    assert not app.exception, app.exception[0]
    return app


def visit(page, app=None, data=None, **query):
    if app is None:
        app = AppTest.from_file(str(SITE / "app.py"), default_timeout=180)
    elif not query:  # as the menu's links do
        query = {
            name: np.ravel(value)[0] for name, value in app.query_params.items() if name != "view"
        }
    if data:
        app.session_state["upload"], query["set"] = (
            Call(gak.load, "mine.npz").with_value(data, digest(data)),
            "upload",
        )
    app.query_params = {name: str(value) for name, value in query.items()}
    return run(app.switch_page(path_of(page)))


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click()
    return run(app)


def upload(app, name, content):
    app.file_uploader[0].set_value([(name, content, "text/plain")])
    return run(app)


def wait_until(condition):
    deadline = time.monotonic() + 170
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def wait_for_compare(app):
    wait_until(lambda: not any(run.running for run in app.session_state["runs"].values()))


def texts(elements):
    """What the visitor reads, without Markdown's escapes."""
    return " ".join(element.value for element in elements).replace("\\", "").replace("\u2060", "")
