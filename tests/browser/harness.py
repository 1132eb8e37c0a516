"""A real server on loopback and a real browser, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

from playwright.sync_api import sync_playwright

from gak.paths import SITE

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
APP = [sys.executable, "-c", "from gak.cli import main; main()", "app", "--port"]


@contextmanager
def server(command=APP):
    """Yields the address and the process. The port is added to the command."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    headless = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}
    with subprocess.Popen([*command, str(port)], env=headless, cwd=SITE, stdout=subprocess.DEVNULL) as process:
        try:
            for _ in range(600):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}", process
        finally:
            process.terminate()


@contextmanager
def browser():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])
        context = chromium.new_context(viewport={"width": 1280, "height": 720})
        context.set_default_timeout(90_000)
        yield context


def settle(page):
    """Wait for the run to end. The sidebar's links are drawn last."""
    page.wait_for_selector("[data-testid=stSidebar] [data-testid=stPageLink]", state="attached")
    page.wait_for_selector("[data-test-script-state=notRunning]")
