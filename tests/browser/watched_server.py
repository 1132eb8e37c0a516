"""`gak`, with a server that forgets in seconds, and writes after each sweep what it has left."""

import gc
import json
import sys
import tempfile
from pathlib import Path

import requests
from streamlit import net_util
from streamlit.runtime.memory_media_file_storage import MemoryFile
from streamlit.runtime.uploaded_file_manager import UploadedFileRec

from gak.cli import main
from gak.datasets import Dataset, Upload, write_whole
from gak.ui import forgetting, internals, visitors

report = {"sweeps": 0, "spooled": 0, "requests": []}
path = Path(sys.argv.pop(1))
drop_expired_sessions = internals.drop_expired_sessions


def count_after_sweep():
    drop_expired_sessions()
    alive = gc.get_referrers(Upload, Dataset, UploadedFileRec, MemoryFile)
    report["uploads"] = sum(type(each) is Upload for each in alive)
    report["sets"] = sum(type(each) is Dataset and each.name == "cbf" for each in alive)
    report["held by Streamlit"] = sum(type(each) is UploadedFileRec for each in alive)
    report["downloads"] = sum(type(each) is MemoryFile for each in alive)
    report["sweeps"] += 1
    write_whole(path, json.dumps(report).encode())


def note_spooling(_):
    report["spooled"] += 1


def note_request(url, **_):
    report["requests"].append(url)
    raise requests.ConnectionError


tempfile.SpooledTemporaryFile.rollover = note_spooling
requests.get = note_request
net_util.get_internal_ip = lambda: None  # it would look up a route
internals.drop_expired_sessions = count_after_sweep
forgetting.SECONDS_BETWEEN_SWEEPS = 0.5
visitors.KEPT_SECONDS = 2
write_whole(path, json.dumps(report).encode())
main()
