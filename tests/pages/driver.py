"""Opens pages without a browser."""

from streamlit.testing.v1 import AppTest

from gak.paths import SITE
from gak.ui.shell import path_of

VIEWS = {
    "Start": ["soft_alignment"],
    "Data": ["series", "plane", "lengths", "upload", "generate", "archives"],
    "Alignment": ["matrices", "matches", "paths", "shift"],
    "Diagonal dominance": ["counting", "lemma_1", "lengths", "gram"],
    "Gram spectra": ["matrix", "eigenvalues", "pca"],
    "Positive definiteness": ["dtw", "triangle", "lemma_2", "lemma_3", "band"],
    "Classify": ["result", "mistakes", "error_map", "tune", "new"],
    "Compare": ["experiment"],
}
EVERY_VIEW = [(page, view) for page, views in VIEWS.items() for view in views]


def run(app):
    app.run()
    assert not app.exception, app.exception[0]
    return app


def visit(page, app=None, upload=None, **query):
    app = app or AppTest.from_file(str(SITE / "app.py"), default_timeout=180)
    if upload:
        app.session_state["upload"], query["set"] = upload, "upload"
    app.query_params = {name: str(value) for name, value in query.items()}
    return run(app.switch_page(path_of(page)))


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click()
    return run(app)


def texts(elements):
    """What the visitor reads, without Markdown's escapes."""
    return " ".join(element.value for element in elements).replace("\\", "").replace("\u2060", "")
