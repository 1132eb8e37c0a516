"""The app behind a real proxy, and run as hosting services do."""

import re
import shutil
import subprocess
import sys
import sysconfig
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from gak.paths import SITE
from tests.browser import harness
from tests.browser.test_keeping import upload

pytestmark = pytest.mark.slow

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
# Named in a .pth file, this folder gives its packages, but not an editable install's link to the
# checkout.
PACKAGES = sysconfig.get_path("purelib")


@contextmanager
def proxy(folder, behind):
    """nginx with the manual's own lines."""
    harness.require(NGINX, "nginx")
    manual = (SITE / "docs/serving.md").read_text("utf-8")
    lines = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    lines = lines.replace("http://127.0.0.1:8501", behind)
    port = harness.free_port()
    (folder / "spool").mkdir()
    spool = "".join(
        f"{kind}_temp_path {folder}/spool;"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        f"http {{ access_log off; {spool} server {{ listen 127.0.0.1:{port}; {lines} }} }}"
    )
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            harness.wait_for_port(port)
            (folder / "spool").rmdir()  # so that any use of a temporary file fails
            yield f"http://lab.test:{port}/gak"
        finally:
            process.terminate()


def test_behind_a_proxy_under_a_sub_path(page, tmp_path):
    command = [*harness.APP[:-1], "--host", "lab.test", "--base-path", "/gak", "--port"]
    with harness.server(command) as (behind, _), proxy(tmp_path, behind) as address:
        upload(page, address, length=30_000)
        upload(page, address)
        page.get_by_role("link", name="Gram spectra").click()
        expect(page).to_have_url(f"{address}/Gram_spectra?set=upload")
        page.reload()
        expect(page.get_by_role("combobox", name="Data set")).to_have_value(re.compile("Uploaded"))
        page.get_by_text("Numbers and code").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the numbers").press("Enter")
        assert len(download.value.path().read_text().splitlines()) == 10


def test_with_only_the_requirements_and_streamlit_run(page, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    (next(tmp_path.glob("lib/*/site-packages")) / "requirements.pth").write_text(PACKAGES)
    python = tmp_path / "bin/python"
    assert subprocess.run([python, "-I", "-c", "import gak.paths"], capture_output=True).returncode
    command = [python, "-P", "-m", "streamlit", "run", "app.py", "--server.port"]
    with harness.server(command, STREAMLIT_SERVER_ALLOWED_HOSTS="lab.test") as (address, _):
        by_name = address.replace("127.0.0.1", "lab.test")
        harness.open_link(page, f"{by_name}/Compare?set=cbf&n=18&length=4")
        page.get_by_role("button", name="Run").click()
        expect(page.get_by_text("Figure 4: TGA")).to_be_visible()
