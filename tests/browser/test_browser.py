"""What needs a real browser: deep links, drags, clicks on figures, and running jobs."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import gak
from gak.datasets import Dataset, to_bytes
from gak.ui.navigation import PAGES
from tests.browser import harness
from tests.browser.harness import EVERY_DEVICE, drag, open_link, place_in, press_at

pytestmark = pytest.mark.slow


def cells(page, chart):
    """The heat map. Streamlit shows the old one until the new one, before it, is drawn."""
    return page.locator(f".st-key-{chart} .hm image").last


def click_cell(page, chart, across, down):
    press_at(cells(page, chart), across, down)


@pytest.mark.parametrize("name", PAGES)
def test_a_deep_link_into_a_cold_server(page, name):
    path = "" if name == "Start" else name.replace(" ", "_")
    with harness.server() as (address, _):
        open_link(page, f"{address}/{path}?set=Libras&sigma=0.5")
        expect(page).to_have_title(f"{name} · GAK Lab")
        link = page.get_by_role("link", name="Compare").first
        expect(link).to_have_attribute("href", re.compile("set=Libras"))
        shown = "button:has-text('Run')" if name == "Compare" else ".js-plotly-plot, .bars"
        expect(page.locator(shown).first).to_be_visible()


@EVERY_DEVICE
@pytest.mark.parametrize("path", ["", "Alignment"])
def test_the_picture_follows_a_drag_before_the_release(page, address, path):
    open_link(page, f"{address}/{path}")
    slider = page.get_by_role("slider", name="σ")
    slider.scroll_into_view_if_needed()
    before = None
    for step in drag(page, [place_in(slider, across) for across in (0.5, 0.3, 0.15, 0)]):
        if step:
            expect(cells(page, "alignment")).not_to_have_attribute("href", before)
        before = cells(page, "alignment").get_attribute("href")
        assert "sigma" not in page.url
    expect(page).to_have_url(re.compile("sigma=0.001$"))
    page.get_by_role("slider", name="σ").press("ArrowRight")
    expect(page).to_have_url(re.compile("sigma=0.0015$"))
    page.go_back()
    expect(page.locator("output").first).to_contain_text("(0.001×)")


def test_from_a_slider_to_the_gram_matrix_to_one_pair(page, address):
    open_link(page, f"{address}/Gram_spectra?set=cbf&n=6")
    before = cells(page, "gram").get_attribute("href")
    x, y = place_in(page.get_by_role("slider", name="σ"))
    list(drag(page, [(x, y), (x - 10, y), (x - 20, y)]))
    expect(cells(page, "gram")).not_to_have_attribute("href", before)
    harness.settle(page)
    factor = re.search(r"sigma=([\d.]+)", page.url)[1]

    page.get_by_text("Numbers and code").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the numbers").press("Enter")
    X = gak.generate("cbf", n=6).series
    table = pd.read_csv(download.value.path())
    kernel = gak.GA(float(factor) * gak.heuristic_sigma(X))
    np.testing.assert_allclose(table.iloc[:, 2:], kernel([X[at] for at in table["id"]]))

    cells(page, "gram").scroll_into_view_if_needed()
    click_cell(page, "gram", 4.5 / 6, 1.5 / 6)  # the series are drawn by class: 0, 3, 1, 4, 2, 5
    expect(page).to_have_url(re.compile(rf"/Alignment\?.*sigma={factor}&i=3&j=2"))
    page.get_by_role("link", name="Classify").click()
    expect(page).to_have_title(re.compile("Classify"))
    expect(page.locator(".st-key-sigma_widget")).to_contain_text(f"{factor} × heuristic")


@EVERY_DEVICE
def test_a_click_shows_one_step_of_the_recurrence(page, address):
    open_link(page, f"{address}/Alignment?view=paths")
    for i, j in ((2, 5), (4, 1)):
        click_cell(page, "step", (i - 0.5) / 4, 1 - (j - 0.5) / 5)
        expect(page.locator(".katex annotation", has_text=f"M_{{{i},{j}}}=")).to_be_attached()
        harness.settle(page)


@EVERY_DEVICE
def test_a_click_on_the_error_map_sets_the_sliders(page, address):
    open_link(page, f"{address}/Classify?view=error_map&set=cbf&length=20")
    click_cell(page, "map", 1.5 / 6, 0.5)
    expect(page).to_have_url(re.compile("sigma=0.1&T=5"))


@EVERY_DEVICE
def test_a_click_on_the_cluster_map_shows_that_series(page, address):
    open_link(page, f"{address}/Cluster?set=cbf&n=12")
    press_at(page.locator(".st-key-plane .scatterlayer .trace").nth(1).locator(".point").last)
    at = np.flatnonzero(gak.AutoClusterer().fit_predict(gak.generate("cbf", n=12)) == 1)[-1]
    expect(page.locator(".st-key-chosen").first).to_contain_text(f"series {at}")


@pytest.mark.parametrize("device", ["touch"])
def test_on_a_phone_the_open_sidebar_leaves_the_upper_half_free_to_scroll(page, address):
    open_link(page, f"{address}/Gram_spectra")
    page.get_by_test_id("stExpandSidebarButton").tap()
    expect(page.get_by_test_id("stSidebar").get_by_text("Data set")).to_be_in_viewport()
    list(drag(page, [(180, y) for y in range(210, 20, -30)]))
    expect(page.get_by_role("heading", level=1)).not_to_be_in_viewport()
    sheet = page.get_by_test_id("stSidebar")
    expect(sheet).to_have_attribute("data-collapsed", "false")
    assert sheet.bounding_box()["y"] > page.viewport_size["height"] / 2


@pytest.mark.parametrize("device", ["touch"])
def test_on_a_phone_the_sliders_are_on_the_page_and_the_plane_fills_its_figure(page, address):
    for link in (
        "Classify?view=result",
        "Positive_definiteness",
        "Gram_spectra?set=Libras&view=pca",
    ):
        open_link(page, f"{address}/{link}")
        expect(page.locator(".st-key-view").get_by_test_id("stSlider").nth(1)).to_be_visible()
    assert page.locator(".st-key-pca .nsewdrag").bounding_box()["height"] > 330
    expect(page.locator(".class-legend span")).to_have_count(15)


# For each piece of text in a caption: its colour, its opacity, and the ground under it.
INKS = """() => [...document.querySelectorAll("[data-testid=stCaptionContainer] :is(p, span)")]
  .map((text) => {
    const numbers = (colour) => colour.match(/[\\d.]+/g).map(Number);
    const ink = numbers(getComputedStyle(text).color);
    let opacity = ink[3] ?? 1;
    for (let box = text; ; box = box.parentElement) {
      const ground = numbers(getComputedStyle(box).backgroundColor);
      if ((ground[3] ?? 1) === 1) return [ink.slice(0, 3), opacity, ground.slice(0, 3)];
      opacity *= getComputedStyle(box).opacity;
    }
  })"""


def luminance(colour):
    shares = np.array(colour) / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_captions_have_enough_contrast(page, address, theme):
    page.emulate_media(color_scheme=theme)
    open_link(page, f"{address}/Draw")
    contrasts = []
    for ink, opacity, ground in page.evaluate(INKS):
        seen = opacity * np.array(ink) + (1 - opacity) * np.array(ground)
        darker, lighter = sorted(map(luminance, (seen, ground)))
        contrasts.append((lighter + 0.05) / (darker + 0.05))
    assert len(contrasts) > 8 and min(contrasts) >= 4.5


def test_uploaded_labels_stay_text(page, address):
    label = "<i>a</i> **b** $c$ :smile: :red[d] www.example.org a@example.org -> `e`"
    data = Dataset(np.arange(12.0).reshape(4, 3) ** 2, [label, label, "b", "b"])
    open_link(page, f"{address}/Data?view=upload")
    file = {"name": "**mine**.npz", "mimeType": "application/zip", "buffer": to_bytes(data, ".npz")}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".annotation-text").first).to_contain_text("<i>a</i> **b** $c$")
    harness.settle(page)
    page.get_by_role("link", name="Alignment").click()
    caption = page.get_by_test_id("stCaptionContainer").filter(has_text="of class").first
    assert caption.inner_text().replace("\u2060", "") == f"of class {label}"
    assert not caption.locator("p *").count()


def test_a_long_call_is_a_job_that_outlasts_a_page_switch_and_can_be_cancelled(page, address):
    open_link(page, f"{address}/Classify?view=result&set=cbf&n=200&length=8000")
    page.get_by_role("button", name="Start: training").click()
    expect(page.get_by_text("It goes on if you look")).to_be_visible()
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_role("button", name="Run")).to_be_visible()
    page.get_by_role("link", name="Classify").click()
    page.get_by_role("radio", name="σ and T").click()
    expect(page.get_by_text("It goes on if you look")).to_be_visible()
    expect(page.get_by_role("link", name="Data")).to_be_visible(timeout=5000)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Start: training")).to_be_visible()


def test_the_page_is_drawn_again_when_its_job_ends(page, address):
    open_link(page, f"{address}/Gram_spectra?set=cbf&n=30&length=6000&whole=1")
    page.get_by_role("button", name="Start: computing").click()
    expect(page.get_by_text("Computing the Gram matrix: running")).to_be_visible()
    expect(cells(page, "gram")).to_be_visible()
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
