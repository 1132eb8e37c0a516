"""Work outlasts a reload, a restart and the Back button."""

import re

import pytest
from playwright.sync_api import expect

import gak
from gak.datasets import to_bytes
from tests.browser import harness
from tests.browser.harness import open_link, press_at

pytestmark = pytest.mark.slow


def upload(page, address, length=64):
    open_link(page, f"{address}/Data?view=upload")
    file = {
        "name": "mine.npz",
        "mimeType": "application/zip",
        "buffer": to_bytes(gak.generate("cbf", n=9, length=length), ".npz"),
    }
    page.locator("input[type=file]").set_input_files(file)
    expect(page).to_have_url(re.compile("set=upload"))
    harness.settle(page)


def test_an_upload_outlasts_a_reload_in_that_browser_alone(page, address, chromium):
    upload(page, address)
    page.reload()
    expect(page.get_by_text("is now the set on every page")).to_be_visible()
    (cookie,) = (each for each in page.context.cookies() if each["name"] == "gak_visitor")
    assert cookie["value"] not in page.url
    stranger = harness.new_context(chromium)
    stranger.add_cookies([cookie | {"value": "guessed"}])
    other = stranger.new_page()
    open_link(other, page.url)
    expect(other.get_by_text("must first be uploaded")).to_be_visible()
    stranger.close()


def test_an_upload_outlasts_a_click_in_another_tab(page, address):
    open_link(page, address)
    other = page.context.new_page()
    open_link(other, address)
    upload(page, address)
    other.get_by_role("button", name="A soft bundle").click()
    expect(other).to_have_url(re.compile("sigma"))
    page.reload()
    expect(page.get_by_text("is now the set on every page")).to_be_visible()


def test_a_running_comparison_outlasts_a_reload_and_a_change_of_mode(page, address):
    open_link(page, f"{address}/Compare?set=GunPoint&mode=full")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_text("GunPoint: running")).to_be_visible()
    page.reload()
    page.get_by_role("radio", name="Quick").click()
    expect(page).not_to_have_url(re.compile("mode"))
    expect(page.get_by_text("GunPoint: running")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("was cancelled after")).to_be_visible()


@pytest.mark.parametrize("pause", [0, 300])
def test_saving_takes_a_number_that_was_typed_without_enter(page, address, pause, tmp_path):
    open_link(page, f"{address}/Data?set=cbf")
    page.get_by_role("spinbutton", name="Resample to").fill("17")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as NPZ").click(delay=pause)
    download.value.save_as(tmp_path / "set.npz")
    assert len(gak.load(tmp_path / "set.npz").series[0]) == 17


@pytest.mark.parametrize("link", ["", "Classify?sigma=2&set=cbf", "Alignment?T=0"])
def test_one_press_of_back_undoes_one_step(page, address, link):
    open_link(page, f"{address}/Data?set=Libras")
    here = f"{address}/{link}"
    open_link(page, here)
    page.get_by_role("link", name="Gram spectra").first.click()
    expect(page).to_have_title(re.compile("Gram"))
    harness.settle(page)
    page.go_back()
    expect(page).not_to_have_title(re.compile("Gram"))
    harness.settle(page)
    assert page.url == here
    page.go_back()
    expect(page).to_have_title(re.compile("Data"))


def test_back_from_the_next_step_returns_to_the_upload(page, address):
    upload(page, address)
    here = page.url
    page.get_by_role("link", name="Next: train a model").click()
    expect(page.get_by_text("Test accuracy")).to_be_visible()
    harness.settle(page)
    page.go_back()
    expect(page.get_by_text("is now the set on every page")).to_be_visible()
    assert page.url == here


def test_a_drag_that_a_restart_swallows_is_sent_again(page):
    port = harness.free_port()
    with harness.server(port=port) as (address, _):
        open_link(page, f"{address}/?sigma=0.1")
    slider = page.get_by_role("slider", name="σ")
    slider.evaluate("input => { input.value = 0; input.dispatchEvent(new Event('change')); }")
    with harness.server(port=port):
        expect(page).to_have_url(re.compile("sigma=0.001$"))
        press_at(slider, 0.99)
        expect(page).to_have_url(re.compile("sigma=1000$"))
        expect(page.locator("output").first).to_contain_text("(1000×)")
