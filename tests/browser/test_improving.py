"""From a suspect label to the page that is handed over."""

import re

import pytest
from playwright.sync_api import expect

import gak
from benchmarks.diagnosis import with_wrong_labels
from tests.browser.harness import open_link, settle

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("device", ["mouse", "touch"])
def test_a_label_is_corrected_and_the_report_opens_offline(page, address, tmp_path):
    data, _ = with_wrong_labels(gak.generate("cbf", n=90, length=32), 4)
    data.save(tmp_path / "mine.npz")
    open_link(page, f"{address}/Data?view=upload")
    page.locator("input[type=file]").set_input_files(tmp_path / "mine.npz")
    expect(page).to_have_url(re.compile("set=upload"))
    open_link(page, f"{address}/Classify?set=upload&view=improve")
    expect(page.get_by_text("Check these 4 labels")).to_be_visible()

    page.get_by_role("button", name="Relabel as").click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Diagnose again").click()
    expect(page.get_by_text("Check these 3 labels")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    download.value.save_as(tmp_path / "report.html")

    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_text("This estimate is flattered")).to_be_visible()
    expect(page.locator("#confusion .main-svg").first).to_be_visible()
    expect(page.locator("#learning_curve .point").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
