"""A real server on loopback and a real browser, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import sync_playwright

from gak.paths import SITE

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
EVERY_DEVICE = pytest.mark.parametrize("device", ["mouse", "touch", "firefox"])
APP = [sys.executable, "-c", "from gak.cli import main; main()", "app", "--port"]


def require(path, name):
    if not path:
        give_up = pytest.fail if os.environ.get("GAK_NEEDS_BROWSER") else pytest.skip
        give_up(f"There is no {name} on the PATH.")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_port(port):
    for _ in range(600):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.1)


@contextmanager
def server(command=APP, port=None, **environment):
    """Yields the address and the process. The port is added to the command."""
    port = port or free_port()
    headless = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | environment
    with subprocess.Popen(
        [*command, str(port)], env=headless, cwd=SITE, stdout=subprocess.DEVNULL
    ) as process:
        try:
            wait_for_port(port)
            yield f"http://127.0.0.1:{port}", process
        finally:
            process.terminate()


def new_context(browser, **options):
    context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}} | options)
    context.set_default_timeout(90_000)
    return context


@contextmanager
def browser():
    with sync_playwright() as playwright:
        yield new_context(launch_chromium(playwright))


def launch_chromium(playwright, *arguments):
    rules = "--host-resolver-rules=MAP lab.test 127.0.0.1"  # a name for the proxy's tests
    return playwright.chromium.launch(
        executable_path=CHROMIUM, args=["--disable-background-networking", rules, *arguments]
    )


def settle(page):
    """Wait for the run to end. The sidebar's links are drawn last."""
    page.wait_for_selector("[data-testid=stSidebar] [data-testid=stPageLink]", state="attached")
    page.wait_for_selector("[data-test-script-state=notRunning]")


def open_link(page, link):
    page.goto(link)
    settle(page)


def drag(page, points):
    """Drag through these places, by finger on a phone and else by mouse.

    It yields each one's number, with the pointer still down.
    """
    return _drag_by_finger(page, points) if is_phone(page) else _drag_by_mouse(page, points)


def _drag_by_finger(page, points):
    screen = page.context.new_cdp_session(page)
    for step, (x, y) in enumerate(points):
        kind = "touchMove" if step else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        yield step
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def _drag_by_mouse(page, points):
    for step, (x, y) in enumerate(points):
        page.mouse.move(x, y)
        if step == 0:
            page.mouse.down()
        yield step
    page.mouse.up()


def is_phone(page):
    return page.viewport_size == PHONE["viewport"]


def place_in(locator, across=0.5, down=0.5):
    box = locator.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def press_at(locator, across=0.5, down=0.5):
    page = locator.page
    locator.evaluate("element => element.scrollIntoView({block: 'center'})")
    place = place_in(locator, across, down)
    if is_phone(page):
        page.touchscreen.tap(*place)
    else:
        page.mouse.click(*place, delay=50)


def on_pad(page, track, key="pad"):
    """The places on the screen of a track on a pad."""
    pad = page.locator(f".st-key-{key} svg")
    pad.evaluate("element => element.scrollIntoView({block: 'nearest'})")
    box = pad.bounding_box()
    return [(box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]) for x, y, *_ in track]


def draw(page, track, key="pad"):
    list(drag(page, on_pad(page, track, key)))
