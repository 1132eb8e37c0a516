"""The Timeline page's drags, clicks and downloads, by mouse and by finger."""

import re
from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.harness import EVERY_DEVICE, drag, open_link, place_in, press_at, settle

pytestmark = pytest.mark.slow


def drag_across(page, left, right, parameter):
    """Gives the link's parameters, once this one is among them."""
    area = page.locator(".st-key-timeline .nsewdrag").first
    area.evaluate("element => element.scrollIntoView({block: 'center'})")
    for _ in drag(page, [place_in(area, left + step * (right - left) / 8) for step in range(9)]):
        pass
    expect(page).to_have_url(re.compile(f"[?&]{parameter}="))
    settle(page)
    return dict(parse_qsl(urlsplit(page.url).query))


def saved(page, label, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    download.value.save_as(folder / download.value.suggested_filename)
    return folder / download.value.suggested_filename


@EVERY_DEVICE
def test_a_drag_finds_or_zooms_and_a_click_shows_a_match(page, address):
    open_link(page, f"{address}/Timeline")
    press_at(page.locator(".st-key-ranked .scatterlayer .trace").nth(1).locator(".point").last)
    expect(page).to_have_url(re.compile(r"hit=\d\d"))
    settle(page)

    query = drag_across(page, 0.5, 0.25, "like_end")
    assert float(query["like_start"]) == pytest.approx(10, abs=0.3)
    assert float(query["like_end"]) == pytest.approx(20, abs=0.3)
    press_at(page.locator(".st-key-timeline .barlayer .trace").last.locator(".point").first)
    expect(page).to_have_url(re.compile("hit=1"))
    expect(page.locator(".st-key-match")).to_contain_text("match 1")

    page.get_by_role("radio", name="Zooms").click()
    expect(page).to_have_url(re.compile("drag=zoom"))
    settle(page)
    query = drag_across(page, 0.5, 0.75, "start")
    assert [float(query["start"]), float(query["end"])] == pytest.approx([20, 30], abs=0.3)
    page.get_by_role("button", name="All", exact=True).click()
    expect(page).not_to_have_url(re.compile("[?&]start="))
    assert page.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth <= innerWidth")


@pytest.mark.parametrize("device", ["mouse", "touch"])
def test_the_downloads(page, address, tmp_path):
    open_link(page, f"{address}/Timeline")
    expect(page.locator(".st-key-timeline")).to_contain_text("predicted")
    segments = pd.read_csv(saved(page, "Segments", tmp_path))
    durations = pd.read_csv(saved(page, "Each label", tmp_path))
    assert durations["duration"].sum() == pytest.approx(4 * 40)
    assert durations["segments"].sum() == len(segments)
    svg = ElementTree.parse(saved(page, "Figure, as SVG", tmp_path)).getroot()
    assert {"predicted", "unknown", "time (s)"} <= set(svg.itertext())
