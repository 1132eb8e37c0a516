import pandas as pd
import plotly.graph_objects as go
import pytest

from gak.ui import show


class Offered(dict):
    def __init__(self):
        self.tables = {}  # as they are downloaded


@pytest.fixture
def offered(monkeypatch):
    """The numbers that pages offer for download, by name. Every figure is validated on the way."""
    found, numbers, picture = Offered(), show.numbers, show.picture

    def record(name, call, labelled=pd.DataFrame, *rest, **options):
        numbers(name, call, labelled, *rest, **options)
        found[name] = call.value
        found.tables[name] = table = labelled(call.value)
        assert all(isinstance(column, str) for column in table), (
            f"The download {name} has unnamed columns."
        )

    monkeypatch.setattr(show, "numbers", record)
    monkeypatch.setattr(
        show, "picture", lambda figure, *rest: picture(go.Figure(figure.to_dict()), *rest)
    )
    return found
