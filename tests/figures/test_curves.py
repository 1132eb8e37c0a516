"""What series are drawn against."""

import numpy as np
import pytest

import gak
from gak.figures.curves import Curve, TimeAxis, overlaid


def drawn(times, clock):
    data = gak.Dataset([np.arange(len(each)) ** 2 for each in times], times=times, clock=clock)
    axis = TimeAxis.of(data)
    return axis.title, overlaid([axis.curve(data, at) for at in range(len(times))], 0)[0]


@pytest.mark.parametrize(
    ("times", "clock", "title", "across"),
    [
        ([[0, 1, 2]], "numbers", "point", [1, 2, 3]),
        ([[400, 402, 404]], "numbers", "time", [400, 402, 404]),
        ([[7, 9, 11], [1, 3, 5]], "seconds", "time (s)", [0, 2, 4, 0, 2, 4]),
        ([[0, 7200, 14400], [9, 7209]], "dates", "time (h)", [0, 2, 4, 0, 2]),
        ([[0, 0.01, 0.02]], "seconds", "time (ms)", [0, 10, 20]),
    ],
)
def test_the_axis_suits_the_times(times, clock, title, across):
    found_title, found = drawn(times, clock)
    assert found_title == title
    assert found[~np.isnan(found)] == pytest.approx(across)


def test_a_lone_recording_shows_its_dates_and_no_line_crosses_its_gap():
    title, across = drawn([np.array([0, 1, 2, 50, 51]) * 3600], "dates")
    assert title == "date"
    assert [text and text[8:13] for text in across] == [
        *("01T00", "01T01", "01T02", None),
        *("03T02", "03T03", None),
    ]


def test_a_spike_in_a_long_series_is_drawn():
    values = np.zeros((100_001, 1))
    values[[31_337, 77_777], 0] = 5, -3
    across, up = overlaid([Curve.by_point(values)], 0)
    assert len(up) < 2100
    assert across[[np.nanargmax(up), np.nanargmin(up)]].tolist() == [31_338, 77_778]
