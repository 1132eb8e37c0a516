"""Downloads, from a server on the loopback address."""

import io
import socket
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from gak.datasets import (
    BUNDLED,
    DOWNLOADABLE,
    DataError,
    digest,
    download,
    is_downloaded,
    limits,
    load,
)
from tests.datasets.samples import labels_of, values_of
from tests.pages.driver import press, run, texts, visit

TRAIN = "/11206252/files/PEMS-SF_TRAIN.ts"
TEST = "/11206252/files/PEMS-SF_TEST.ts"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.mishaps:
            status = self.server.mishaps.pop()
            if status:  # or else it hangs up
                self.send_error(status)
            return
        is_refused = "python-requests" in self.headers["User-Agent"]
        body = None if is_refused else self.server.files.get(self.path)
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Length", str(len(body or b"") + self.server.withheld))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *args):
        """Keep the test's output clean."""


@pytest.fixture
def server(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {TRAIN: b"@data\n1,2:a\n3,4:b\n", TEST: b"@data\n5,6,7:a\n"}
        server.asked = []
        server.mishaps = []
        server.withheld = 0  # bytes that are announced, but not sent
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(download, "ZENODO_URL", address)
        monkeypatch.setattr(download, "AUSLAN_URL", f"{address}/tctodd.tar.gz")
        monkeypatch.setattr(download, "_BACKOFF_SECONDS", 0)
        monkeypatch.setenv("GAK_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_the_catalogue_has_both_archives_and_auslan():
    assert len({*DOWNLOADABLE, *BUNDLED}) == len(DOWNLOADABLE) + len(BUNDLED) == 128 + 30 + 1


def test_a_set_is_downloaded_once(server):
    seen = []
    assert not is_downloaded("PEMS-SF")
    data = load("PEMS-SF", progress=seen.append)
    assert values_of(data) == [[1, 2], [3, 4], [5, 6, 7]]
    assert labels_of(data) == ["a", "b", "a"]
    assert data.name == "PEMS-SF"
    assert data.n_train == 2
    assert seen == sorted(seen)
    assert seen[0] < seen[-1] == 1
    assert is_downloaded("PEMS-SF")
    assert digest(load("PEMS-SF")) == digest(data)
    assert server.asked == [TRAIN, TEST]


def test_the_data_page_downloads_by_name(server):
    app = visit("Data", view="archives")
    assert app.table[0].value["Here"].tolist() == ["bundled"] * 2 + ["needs a download"] * 3
    assert "refused the download" in texts(press(app, "Download and open").error)
    app.main.selectbox[0].set_value("PEMS-SF")
    assert press(run(app), "Download and open").selectbox(key="set_widget").value == "PEMS-SF"
    assert visit("Data", view="archives").table[0].value["Here"].tolist()[-1] == "downloaded"


def test_a_damaged_cache_is_replaced(server, tmp_path):
    (tmp_path / "PEMS-SF.npz").write_bytes(b"junk")
    assert digest(load("PEMS-SF")) == digest(load("PEMS-SF"))
    assert server.asked == [TRAIN, TEST]


def test_gaps_do_not_cost_a_second_download(server):
    server.files[TEST] = b"5,?,7:a\n"
    with pytest.raises(DataError, match=r"gap in line 1 of PEMS-SF_TEST\.ts"):
        load("PEMS-SF")
    assert values_of(load("PEMS-SF", interpolate=True))[2] == [5, 6, 7]
    assert server.asked == [TRAIN, TEST]


def test_auslan(server):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name in [
            "tctodd2/his_hers-1.tsd",
            "tctodd1/her-1.tsd",
            "tctodd1/make-up-2.tsd",
            "README",
        ]:
            body = (b"0.5\t" * 22 + b"\n") * 3
            member = tarfile.TarInfo(f"tctodd/{name}")
            member.size = len(body)
            archive.addfile(member, io.BytesIO(body))
    server.files["/tctodd.tar.gz"] = buffer.getvalue()
    data = load("AUSLAN")
    assert labels_of(data) == ["his_hers", "make-up", "his_hers"]
    assert data.series[0].shape == (3, 22)
    assert data.n_train is None


@pytest.mark.parametrize(
    ("body", "withheld", "message"),
    [
        (None, 0, "404"),
        (b"\n<!DOCTYPE html>", 0, "a web page"),
        (b"Too many requests", 0, "not data"),
        (b"", 0, "no series"),
        (b"5,6:a\n7,8", 0, "incomplete"),
        (b"5,6:a\n", 100, "broke off"),
    ],
)
def test_a_failed_download_leaves_nothing(server, tmp_path, body, withheld, message):
    server.files[TEST] = body
    server.withheld = withheld
    with pytest.raises(DataError, match=f"^PEMS-SF: .*{message}"):
        load("PEMS-SF")
    assert not list(tmp_path.iterdir())


def test_a_busy_server_is_asked_again_but_not_for_ever(server):
    server.mishaps = [503] * 9
    with pytest.raises(DataError, match="503"):
        load("PEMS-SF")
    assert server.asked == [TRAIN] * 5

    server.mishaps = [429, None, 502]
    assert len(load("PEMS-SF").series) == 3


def test_no_network(server, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(download, "ZENODO_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(DataError, match="Check the network"):
            load("PEMS-SF")


def test_a_download_can_be_cancelled_or_too_big(server, tmp_path, monkeypatch):
    def cancel(done):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        load("PEMS-SF", progress=cancel)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 5)
    with pytest.raises(DataError, match=r"The download is .* over the limit"):
        load("PEMS-SF", progress=[].append)
    assert not list(tmp_path.iterdir())


def test_only_listed_names_are_asked_for(server):
    for source in ["PEMS", "PEMS-SF/", f"{download.ZENODO_URL}{TRAIN}"]:
        with pytest.raises(DataError):
            load(source)
    assert len(load("Libras").series) == 360
    assert server.asked == []


def test_small_chunks_count_by_their_real_size(server, monkeypatch):
    def in_small_chunks(self):
        self.protocol_version = "HTTP/1.1"
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for line in [b"@data\n", *[b"1,2:a\n"] * 50, b""]:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(line), line))

    monkeypatch.setattr(Handler, "do_GET", in_small_chunks)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10**6)
    assert len(load("PEMS-SF", progress=lambda done: None).series) == 100


@pytest.mark.parametrize(
    "body", [b"\xef\xbb\xbf<html>", b'{"status": 429}', b"Service unavailable"]
)
def test_an_error_page_with_status_200_is_named(server, body):
    server.files[TRAIN] = body
    with pytest.raises(DataError, match="not data"):
        load("PEMS-SF")


def test_proxy_and_certificate_errors_are_named(server, monkeypatch):
    # The server speaks no TLS, and passes nothing on.
    monkeypatch.setattr(download, "ZENODO_URL", f"https://127.0.0.1:{server.server_port}")
    with pytest.raises(DataError, match="certificate"):
        load("PEMS-SF")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{server.server_port}")
    with pytest.raises(DataError, match="proxy"):
        load("PEMS-SF")
