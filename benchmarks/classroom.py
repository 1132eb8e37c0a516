"""Thirty visitors drag, draw, cluster and fit, without and with Compare.

    python -m benchmarks.classroom

Each visitor is a WebSocket connection on loopback that speaks Streamlit's protocol, as a browser
does.
"""

import asyncio
import json
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

import gak
from benchmarks.timing import row, table
from gak.datasets import BUNDLED, SHAPES, to_bytes
from tests import tracks
from tests.browser import harness

VISITORS = 30
SECONDS = 120
PAUSE = (2, 6)  # the least and most seconds between a visitor's moves
# The visitors with a part of their own: to run Compare, to upload a set, and to ask for that set.
COMPARER, UPLOADER, ASKER = range(3)
# What visitors do, in turn: the kind of move, the page and the tab.
ROLES = (
    ("slider", "Gram_spectra", "matrix"),
    ("slider", "Alignment", "matrices"),
    ("slider", "Classify", "result"),
    ("stroke", "Draw", "pad"),
    ("slider", "Positive_definiteness", "dtw"),
    ("clusters", "Cluster", "overview"),
    ("fit", "Classify", "automatic"),
)
MOVES = list(dict.fromkeys(move for move, _, _ in ROLES))
SECRET = "only-mine"
Laps = dict[str, list[float]]  # seconds, by the kind of move

# The app, noting each result that it computes in the file named by its first argument.
NOTING_APP = """
import sys
from gak import cli
from gak.ui.calls import cache

log = open(sys.argv[1], "w", buffering=1)
get_or_compute = cache.get_or_compute

def noting(key, computation):
    def compute_and_note():
        result = computation()
        print(hash(key), file=log)
        return result

    return get_or_compute(key, compute_and_note)

cache.get_or_compute = noting
cli.main(["app", "--port", sys.argv[2]])
"""


def connection(address: str) -> connect:
    return connect(address.replace("http", "ws") + "/_stcore/stream", max_size=None, proxy=None)


class Visitor:
    """One browser. Each kind of move is a method, which returns the seconds that it took."""

    def __init__(self, socket: Any, page: str, query: str) -> None:
        self.socket = socket
        self.page = page
        self.query = query
        self.widgets: dict[str, Any] = {}  # by label
        self.session = ""
        self.errors = 0
        self.saw_secret = False

    async def receive(self) -> ForwardMsg:
        raw = await asyncio.wait_for(self.socket.recv(), 120)
        self.saw_secret |= SECRET.encode() in raw
        return ForwardMsg.FromString(raw)

    async def run(self, *states: WidgetState) -> float:
        """Rerun the page, and return the seconds until all of it has arrived."""
        request = BackMsg()
        start = time.perf_counter()
        request.rerun_script.page_name = self.page
        request.rerun_script.query_string = self.query
        request.rerun_script.widget_states.widgets.extend(states)
        await self.socket.send(request.SerializeToString())
        while True:
            message = await self.receive()
            kind = message.WhichOneof("type")
            if kind == "script_finished":
                if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    return time.perf_counter() - start
            elif kind == "new_session":
                self.session = message.new_session.initialize.session_id
            elif kind == "page_info_changed":
                self.query = message.page_info_changed.query_string
            else:
                self.note(message.delta.new_element)

    def note(self, element: Any) -> None:
        """Keep an element of the page under its label, and count it if it is an error."""
        kind = element.WhichOneof("type")
        if kind is None:
            return
        widget = getattr(element, kind)
        label = getattr(widget, "label", getattr(widget, "component_name", kind))
        self.widgets[label] = widget
        if kind == "exception" or (kind == "alert" and widget.format == widget.ERROR):
            self.errors += 1

    def widget(self, start: str) -> Any:
        """The newest widget whose label starts so."""
        return [widget for label, widget in self.widgets.items() if label.startswith(start)][-1]

    async def click(self, label: str) -> None:
        await self.run(WidgetState(id=self.widgets[label].id, trigger_value=True))

    async def stroke(self, chance: random.Random) -> float:
        """One in four is taught as well, after which the examples are compared afresh."""
        shape = chance.choice(tracks.SHAPES)
        points = tracks.track(shape, chance.randrange(10**6)).tolist()
        strokes = json.dumps({"strokes": [{"number": time.time(), "track": points}]})
        seconds = await self.run(WidgetState(id=self.widgets["gak_pad"].id, json_value=strokes))
        if chance.random() < 0.25:
            await self.click(shape)
        return seconds

    async def fit(self, chance: random.Random) -> float:
        """On a set that nobody has had before."""
        self.query = f"set={chance.choice(list(SHAPES))}&seed={chance.randrange(10**6)}"
        return await self.run()

    clusters = fit

    async def slider(self, chance: random.Random) -> float:
        which = chance.choice("σσσT")
        if self.page == "Alignment":
            live = self.widgets["gak_live"]
            slider = json.loads(live.json)["sliders"][which == "T"]
            move = {
                "name": slider["name"],
                "value": chance.choice(slider["stops"]),
                "dragging": False,
                "number": chance.random(),
            }
            return await self.run(WidgetState(id=live.id, json_value=json.dumps({"move": move})))
        slider = self.widget(f"{which}, how")
        value = {"data": [chance.choice(slider.options)]}
        return await self.run(WidgetState(id=slider.id, string_array_value=value))

    async def upload(self, address: str) -> None:
        name = f"{SECRET}.npz"
        content = to_bytes(gak.generate("cbf", n=90), ".npz")
        request = BackMsg(
            file_urls_request={"request_id": "1", "file_names": [name], "session_id": self.session}
        )
        await self.socket.send(request.SerializeToString())
        urls = None
        while not urls:
            message = await self.receive()
            urls = message.file_urls_response.file_urls
        cookies = requests.get(f"{address}/_stcore/health").cookies
        token = {"X-Xsrftoken": cookies["_streamlit_xsrf"]}
        requests.put(
            address + urls[0].upload_url,
            files={"file": (name, content)},
            cookies=cookies,
            headers=token,
        ).raise_for_status()
        file = {
            "name": name,
            "size": len(content),
            "file_id": urls[0].file_id,
            "file_urls": urls[0],
        }
        uploader = self.widget("Drop your file")
        value = {"uploaded_file_info": [file]}
        await self.run(WidgetState(id=uploader.id, file_uploader_state_value=value))


async def watch_compare(socket: Any, comparing: bool, end: float) -> Visitor:
    """Stay on Compare until the time `end`, and have it running if `comparing`."""
    visitor = Visitor(socket, "Compare", "set=ArrowHead&mode=full&also=GunPoint")
    await visitor.run()
    if comparing:
        await visitor.click("Run")
    while time.monotonic() < end:
        await asyncio.sleep(1)
        await visitor.run()
    assert visitor.widgets["Run"].disabled == comparing, "Compare must last the whole lesson"
    return visitor


def set_of(number: int, chance: random.Random) -> str:
    """The set that a visitor works on. Half of the class shares one."""
    if number in (UPLOADER, ASKER):
        return "upload"
    return "Libras" if number % 2 else chance.choice(list(BUNDLED))


async def attend(number: int, address: str, comparing: bool, end: float, laps: Laps) -> Visitor:
    """Play one visitor until the time `end`, and add the seconds of each move to `laps`."""
    chance = random.Random(number)
    move, page, tab = ROLES[number % len(ROLES)]
    query = f"set={set_of(number, chance)}&view={tab}"
    await asyncio.sleep(chance.uniform(0, PAUSE[1]))
    async with connection(address) as socket:
        if number == COMPARER:
            return await watch_compare(socket, comparing, end)
        visitor = Visitor(socket, "Data", "view=upload")
        if number == UPLOADER:
            await visitor.run()
            await visitor.upload(address)
        visitor.page = page
        visitor.query = query
        await visitor.run()
        while time.monotonic() < end:
            await asyncio.sleep(chance.uniform(*PAUSE))
            laps[move].append(await getattr(visitor, move)(chance))
    return visitor


async def lesson(
    address: str, server: psutil.Process, comparing: bool
) -> tuple[list[Visitor], Laps, list[float]]:
    """The visitors afterwards, their moves' seconds, and the server's megabytes each second."""
    async with connection(address) as socket:
        teacher = Visitor(socket, "Classify", "set=cbf&view=result")
        await teacher.run()  # starts the engine
    laps: Laps = {move: [] for move in MOVES}
    end = time.monotonic() + SECONDS
    visitors = asyncio.gather(
        *(attend(number, address, comparing, end, laps) for number in range(VISITORS))
    )
    memory = []
    while not visitors.done() and time.monotonic() < end:
        processes = [server, *server.children()]
        memory.append(sum(process.memory_info().rss for process in processes) / 1e6)
        await asyncio.sleep(1)
    return await visitors, laps, memory


def median_and_95th(seconds: list[float]) -> str:
    median, high = np.percentile(seconds, [50, 95])
    return f"{median:.2f}, {high:.2f}"


def main() -> None:
    headings = [f"{move}: median, 95th percentile, s" for move in MOVES]
    table("Compare", "Moves", *headings, "Errors", "Peak MB by quarter", "Computed twice")
    slowest = []
    for comparing in (False, True):
        with (
            tempfile.NamedTemporaryFile() as log,
            harness.server([sys.executable, "-c", NOTING_APP, log.name]) as (address, process),
        ):
            server = psutil.Process(process.pid)
            visitors, laps, memory = asyncio.run(lesson(address, server, comparing))
            computed = Counter(Path(log.name).read_text().split())
        saw_secret = [number for number, visitor in enumerate(visitors) if visitor.saw_secret]
        assert saw_secret == [UPLOADER]
        slowest.append(np.percentile(laps["slider"], 95))
        peaks = ", ".join(f"{max(part):.0f}" for part in np.array_split(memory, 4))
        row(
            "running" if comparing else "idle",
            sum(map(len, laps.values())),
            *map(median_and_95th, laps.values()),
            sum(visitor.errors for visitor in visitors),
            peaks,
            f"{computed.total() - len(computed)} of {len(computed)}",
        )
    ratio = slowest[1] / slowest[0]
    print(f"\nWith Compare, the sliders' 95th percentile is {ratio:.2f}× as high.")
    print("Nobody saw another's upload.")


if __name__ == "__main__":
    main()
