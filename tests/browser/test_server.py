"""What the manual promises of the server, and each thing that we assume of Streamlit's insides."""

import http.client
import json
import re
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest
import streamlit
from streamlit.runtime.media_file_storage import MediaFileKind
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from gak.paths import SITE
from tests.browser import harness
from tests.browser.test_keeping import upload
from tests.pages.driver import visit, wait_until

PLAIN_STREAMLIT = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.port"]


def handshake(address, host, origin):
    """The status with which the server answers a page at `origin` that calls it `host`."""
    headers = {
        "Host": host,
        "Origin": f"http://{origin}",
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    with closing(http.client.HTTPConnection(address.removeprefix("http://"))) as connection:
        connection.request("GET", "/_stcore/stream", headers=headers)
        return connection.getresponse().status


@pytest.mark.parametrize("command", [PLAIN_STREAMLIT, harness.APP], ids=["streamlit", "gak"])
@pytest.mark.slow
def test_it_listens_on_this_machine_only_and_answers_to_no_other_name(command):
    with harness.server(command) as (address, process):
        sockets = psutil.Process(process.pid).net_connections()
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
        assert handshake(address, "localhost", "localhost") == 101
        assert handshake(address, "lab.test", "lab.test") == 403


@pytest.fixture
def watched(tmp_path):
    """A server that forgets quickly, and a function that says what it holds and has done."""
    report = tmp_path / "report.json"
    command = [sys.executable, "-m", "tests.browser.watched_server", report, "app", "--port"]
    with harness.server(command, STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="1") as (address, _):
        yield address, lambda: json.loads(report.read_text())


@pytest.mark.slow
def test_an_upload_never_reaches_the_disk_and_is_forgotten_by_an_idle_server(chromium, watched):
    address, report = watched
    context = harness.new_context(chromium)
    page = context.new_page()
    upload(page, address, length=30_000)  # 2 MB
    sweeps = report()["sweeps"]
    wait_until(lambda: report()["sweeps"] > sweeps + 4)
    assert report()["uploads"] and report()["sets"], "An open tab keeps its work."
    assert report()["held by Streamlit"] == report()["spooled"] == 0

    page.get_by_role("radio", name="Series").click()
    with page.expect_download():
        page.get_by_role("button", name="Save as NPZ").click()
    context.close()
    wait_until(lambda: report()["uploads"] == report()["sets"] == report()["downloads"] == 0)


def test_large_downloads_that_differ_in_one_byte_are_told_apart():
    visit("Start")
    storage = MemoryMediaFileStorage("/media")
    contents = [bytes(500_000) + digit + bytes(2_000_000) for digit in (b"1", b"2")]
    ids = {
        storage.load_and_get_id(each, "text/csv", MediaFileKind.DOWNLOADABLE) for each in contents
    }
    assert len(ids) == 2


@pytest.mark.slow
def test_a_page_of_another_site_is_refused_without_a_look_outside(page, watched):
    address, report = watched
    harness.open_link(page, address)
    assert handshake(address, "localhost", "lab.test") == 403
    sweeps = report()["sweeps"]
    wait_until(lambda: report()["sweeps"] > sweeps + 1)
    assert not report()["requests"]


def test_streamlit_has_each_mark_that_our_styles_and_scripts_look_for():
    ours = [*(SITE / "gak/ui").rglob("*.css"), *(SITE / "gak/ui").rglob("*.js")]
    pattern = r"data-testid=\"?(\w+)|\[(data-(?!testid)[\w-]+)"
    marks = {
        "".join(found) for path in ours for found in re.findall(pattern, path.read_text("utf-8"))
    }
    scripts = (Path(streamlit.__file__).parent / "static").rglob("*.js")
    theirs = "".join(path.read_text("utf-8") for path in scripts)
    assert len(marks) > 10
    assert not {mark for mark in marks if mark not in theirs}
