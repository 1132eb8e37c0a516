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
    found = Offered()
    numbers = show.numbers
    picture = show.picture

    def record(name, call, labelled=pd.DataFrame, *rest, **options):
        numbers(name, call, labelled, *rest, **options)
        table = labelled(call.value)
        assert all(isinstance(column, str) for column in table), f"{name} has unnamed columns."
        found[name] = call.value
        found.tables[name] = table

    def validate(figure, *rest, **options):
        picture(go.Figure(figure.to_dict()), *rest, **options)

    monkeypatch.setattr(show, "numbers", record)
    monkeypatch.setattr(show, "picture", validate)
    return found
