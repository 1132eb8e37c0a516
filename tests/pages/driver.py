"""Opens pages without a browser."""

import runpy
import time
from pathlib import Path

import numpy as np
import pandas as pd
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

import gak
from gak.datasets import digest, to_bytes
from gak.paths import SITE
from gak.ui import session
from gak.ui.calls import Call
from gak.ui.navigation import PAGES, path_of

# AppTest would search every installed package for components at each visit, which takes longer
# than most pages.
BidiComponentManager.discover_and_register_components = lambda *_, **__: None

TABS = {name: list(runpy.run_path(str(SITE / path_of(name)))["page"].tabs) for name in PAGES}
EVERY_TAB = [(page, view) for page, views in TABS.items() for view in views]


def another_tab(app, name="another tab"):
    """A new session in the same browser, as after a reload."""
    other = AppTest.from_file(str(SITE / "app.py"), default_timeout=180)
    other.session_state[session.KEY] = session.Session.begin(session_of(app).visitor.secret, name)
    return other


def session_of(app):
    return app.session_state[session.KEY]


def run_once(app):
    app.run()
    assert not app.exception, app.exception[0]
    return app


def run(app):
    """Draw the page, and again whenever a long call that it waits for ends, as a browser would."""
    run_once(app)
    while app.get("progress") and awaited_runs(app):
        for each in awaited_runs(app):
            assert each.job.ended.wait(170)
        run_once(app)
    return app


def awaited_runs(app):
    here = session_of(app)
    return [each for key, each in here.work.runs.items() if key in here.showing.requested]


def visit(page, app=None, data=None, **query):
    """Open a page at a link's `query`, in a new session or in `app`'s. `data` is an upload."""
    if app is None:
        app = AppTest.from_file(str(SITE / "app.py"), default_timeout=180)
    elif not query:  # as the menu's links do
        query = query_of(app)
        query.pop("view", None)
    if data:
        if session.KEY not in app.session_state:
            app.session_state[session.KEY] = session.Session.begin("", "a tab")
        session_of(app).work.upload = Call(gak.load, "mine.npz").with_value(data, digest(data))
        query["set"] = "upload"
    app.query_params = {name: str(value) for name, value in query.items()}
    return run(app.switch_page(path_of(page)))


def query_of(app):
    return {name: np.ravel(value)[0] for name, value in app.query_params.items()}


def button(app, label):
    """The first button whose label begins so, and that can be pressed."""
    return next(each for each in app.button if each.label.startswith(label) and not each.disabled)


def press(app, label):
    button(app, label).click()
    return run(app)


def upload(app, name, content):
    return upload_files(app, {name: content})


def upload_files(app, contents):
    app.file_uploader[-1].set_value([(*file, "text/plain") for file in contents.items()])
    return run(app)


def upload_model(app, content):
    app.file_uploader[0].set_value(("model.npz", content, "application/zip"))
    return run(app)


def upload_set(app, data, name="new.npz"):
    return upload(app, name, to_bytes(data, Path(name).suffix))


def wait_until(condition):
    deadline = time.monotonic() + 170
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def wait_for_compare(app):
    for each in session_of(app).work.comparisons.values():
        assert each.job.ended.wait(170)


def texts(elements):
    """What the visitor reads, without Markdown's escapes."""
    return " ".join(element.value for element in elements).replace("\\", "").replace("\u2060", "")


def numbers_of(snippet):
    scope = {}
    exec(snippet, scope)
    return scope["numbers"]


def assert_code_reproduces(app, offered):
    """Each snippet on the page gives the numbers that are offered beside it."""

    def as_table(values):
        return pd.DataFrame(np.asarray(values)).infer_objects()

    snippets = [block.value for block in app.code if "numbers = " in block.value]
    assert len(snippets) == len(offered)
    for snippet, shown in zip(snippets, offered.values(), strict=True):
        pd.testing.assert_frame_equal(
            as_table(numbers_of(snippet)), as_table(shown), check_dtype=False, rtol=1e-9, atol=1e-11
        )
