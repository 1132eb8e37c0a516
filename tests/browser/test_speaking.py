"""The Speak page with a fake microphone, which plays a file."""

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.signal import resample_poly

from gak.speech.words import sample
from tests.browser import harness
from tests.browser.harness import open_link
from tests.sound.signals import as_file

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def chromium(playwright, tmp_path_factory):
    harness.require(harness.CHROMIUM, "chromium")
    said = tmp_path_factory.mktemp("microphone") / "yes.wav"
    samples = resample_poly(sample("quick_yes").heard.samples, 6, 1)
    said.write_bytes(as_file(np.pad(samples / 2, 48_000), 48_000))
    microphone = f"--use-file-for-fake-audio-capture={said}%noloop"
    return harness.launch_chromium(playwright, "--use-fake-device-for-media-stream", microphone)


@pytest.fixture(scope="module")
def address(chromium):
    with harness.server([*harness.APP[:-1], "--host", "lab.test", "--port"]) as (address, _):
        yield address


def record(page):
    page.get_by_role("button", name="Record", exact=True).click()


def test_a_spoken_word_is_recognised_played_and_taught(page, address):
    page.context.grant_permissions(["microphone"])
    open_link(page, f"{address}/Speak")
    expect(page.get_by_text("It is like: maybe")).to_be_visible()
    record(page)
    expect(page.get_by_text("00:03")).to_be_visible()
    page.get_by_role("button", name="Stop recording").click()
    expect(page.get_by_text("It is like: yes")).to_be_visible()
    expect(page.get_by_text("Your sound")).to_be_visible()
    expect(page.locator(".st-key-spectrograms .hm image")).to_have_count(2)

    for key in ("latest", "nearest"):
        player = page.locator(f".st-key-player_{key} audio")
        seconds = player.evaluate("audio => audio.play().then(() => audio.duration)")
        assert 0.1 < seconds < 1

    page.locator(".st-key-teach_yes button").click()
    expect(page.get_by_text("5 examples")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Learnt: yes")).to_be_visible()


def test_a_refused_microphone_is_explained(page, address):
    open_link(page, f"{address}/Speak")
    advice = page.get_by_text("was not allowed to use the microphone")
    expect(advice).to_be_hidden()
    record(page)
    expect(advice).to_be_visible()


def test_an_address_without_https_is_explained(page, address):
    open_link(page, f"{address.replace('127.0.0.1', 'lab.test')}/Speak")
    expect(page.get_by_text("only on localhost or over HTTPS")).to_be_visible()
