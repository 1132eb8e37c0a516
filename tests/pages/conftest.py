import plotly.graph_objects as go
import pytest

from gak.ui import show


@pytest.fixture
def offered(monkeypatch):
    """The numbers that pages offer for download, by name. Every figure is validated on the way."""
    found, numbers, picture = {}, show.numbers, show.picture

    def record(name, call, *rest, **options):
        numbers(name, call, *rest, **options)
        found[name] = call.value

    monkeypatch.setattr(show, "numbers", record)
    monkeypatch.setattr(show, "picture", lambda figure, *rest: picture(go.Figure(figure.to_dict()), *rest))
    return found
