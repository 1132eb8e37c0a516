"""The pads, by mouse and by finger."""

import re

import pytest
from playwright.sync_api import expect

import gak
from tests.browser import harness
from tests.browser.harness import EVERY_DEVICE, drag, draw, on_pad, open_link, press_at
from tests.tracks import scribble, track

pytestmark = pytest.mark.slow


def verdict(page):
    return page.locator(".st-key-verdict h3")


@EVERY_DEVICE
def test_strokes_are_answered_and_do_not_scroll_the_page(page, address):
    open_link(page, f"{address}/Draw")
    places = on_pad(page, track("zigzag", count=30))
    pad = page.locator(".st-key-pad svg")
    top = pad.bounding_box()["y"]
    for _ in drag(page, places):
        assert pad.bounding_box()["y"] == top
    expect(verdict(page)).to_have_text("It is like: zigzag")
    expect(pad.locator("g path")).to_have_count(5)  # the links, and two strokes with their dots
    draw(page, scribble(count=45))
    expect(verdict(page)).to_have_text("Like nothing that I know")
    press_at(pad)
    expect(page.get_by_text("That was only a tap")).to_be_visible()
    assert page.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth <= innerWidth")


def test_a_taught_class_outlasts_a_reload_is_ones_own_and_can_be_saved(
    page, address, chromium, tmp_path
):
    open_link(page, f"{address}/Draw")
    page.get_by_role("textbox", name="Name of a new class").fill("line")
    page.get_by_role("button", name="Add a class").click()
    expect(page.get_by_text("Now draw line, and press")).to_be_attached()
    for height in (0.3, 0.5, 0.7):
        draw(page, [(0.1, height), (0.9, height)])
        page.get_by_role("button", name="line").click()
        expect(verdict(page)).to_have_text("Learnt: line")
    expect(page.locator(".st-key-class_line")).to_contain_text("3 examples")
    harness.settle(page)
    page.reload()
    harness.settle(page)
    draw(page, [(0.2, 0.5), (0.6, 0.52)])
    expect(verdict(page)).to_have_text("It is like: line")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the drawings").click()
    download.value.save_as(tmp_path / "mine.npz")
    assert gak.load(tmp_path / "mine.npz").labels.tolist().count("line") == 3

    other = harness.new_context(chromium).new_page()
    open_link(other, page.url)
    expect(other.locator("[class*=st-key-class_]")).to_have_count(3)
    other.get_by_role("button", name="Open saved ones").click()
    other.locator("input[type=file]").set_input_files(tmp_path / "mine.npz")
    expect(other.locator(".st-key-class_line")).to_contain_text("3 examples")
    other.context.close()


def test_a_pad_under_the_invisible_header_takes_strokes(page, address):
    open_link(page, f"{address}/Draw")
    page.locator(".st-key-pad svg").evaluate("pad => pad.scrollIntoView({block: 'start'})")
    places = on_pad(page, [(0.1, 0.97), (0.9, 0.97)])
    assert places[0][1] < 30
    list(drag(page, places))
    expect(verdict(page)).to_have_text("Like nothing that I know")


def slow_double_click(locator):
    """The page is drawn again between the two clicks."""
    page = locator.page
    locator.scroll_into_view_if_needed()
    page.mouse.move(*harness.place_in(locator))
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(700)
        harness.settle(page)


def test_a_double_click_does_one_thing(page, address):
    open_link(page, f"{address}/Draw")
    rows = page.locator("[class*=st-key-class_]")
    for name in ("circle", "zigzag"):
        slow_double_click(page.locator(f".st-key-clear_{name} button"))
    expect(rows).to_contain_text(["0 examples", "0 examples", "8 examples"])
    slow_double_click(page.locator(".st-key-remove_circle button"))
    assert [box.input_value() for box in rows.get_by_role("textbox").all()] == ["zigzag", "tick"]
    slow_double_click(page.get_by_role("button", name="Undo"))
    expect(rows).to_contain_text(["0 examples", "0 examples", "8 examples"])
    slow_double_click(page.get_by_text("Position and size count"))
    expect(page).to_have_url(re.compile("placed=1"))


@EVERY_DEVICE
def test_a_sketch_sets_the_values_of_the_pair(page, address):
    open_link(page, f"{address}/Alignment?pair=sketched")
    draw(page, [(0.02, 0.25), (0.25, 0.5), (0.5, 0.75)], "sketch_y")
    expect(page).to_have_url(re.compile("y="))
    values = [float(value) for value in re.search("y=([^&]*)", page.url)[1].split("%2C")]
    assert len(values) == 15
    assert values == sorted(values)
    assert abs(values[0] - 1) + abs(values[-1] - 3) < 0.15


def test_the_first_stroke_after_a_restart_is_answered(page):
    port = harness.free_port()
    with harness.server(port=port) as (address, _):
        open_link(page, f"{address}/Draw")
    page.wait_for_selector("[data-test-connection-state=CONNECTED]", state="detached")
    draw(page, track("tick", count=20))
    with harness.server(port=port):
        expect(verdict(page)).to_have_text("It is like: tick")
