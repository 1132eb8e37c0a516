import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import harness

expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def chromium(playwright):
    harness.require(harness.CHROMIUM, "chromium")
    return harness.launch_chromium(playwright)


@pytest.fixture(scope="module")
def firefox(playwright):
    harness.require(harness.FIREFOX, "firefox")
    return playwright.firefox.launch(channel="moz-firefox", executable_path=harness.FIREFOX)


@pytest.fixture(scope="module")
def address(chromium):
    with harness.server() as (address, _):
        yield address


@pytest.fixture
def device():
    """Tests of pointing run on the others too."""
    return "mouse"


@pytest.fixture
def page(request, device):
    """A page that must raise no error, and ask nothing of the outside."""
    browser = request.getfixturevalue("firefox" if device == "firefox" else "chromium")
    context = harness.new_context(browser, **(harness.PHONE if device == "touch" else {}))
    errors = []
    urls = []
    page = context.new_page()
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: urls.append(request.url))
    yield page
    assert not page.locator("[data-testid=stException], .katex-error").count()
    assert not errors
    assert not [url for url in urls if re.match("https?://(?!127.0.0.1|lab.test)", url)]
    context.close()
