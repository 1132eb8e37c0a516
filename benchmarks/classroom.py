"""Thirty visitors drag, draw, cluster and fit, without and with Compare: python -m benchmarks.classroom

Each visitor is a real WebSocket connection on loopback that speaks Streamlit's protocol, as a browser does.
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

VISITORS, SECONDS, PAUSE = 30, 120, (2, 6)
# What visitors do, in turn: the kind of move, the page and the view.
ROLES = (
    ("slider", "Gram_spectra", "matrix"),
    ("slider", "Alignment", "matrices"),
    ("slider", "Classify", "result"),
    ("stroke", "Draw", "pad"),
    ("slider", "Positive_definiteness", "dtw"),
    ("clusters", "Cluster", "overview"),
    ("fit", "Classify", "automatic"),
)
SECRET = "only-mine"
Laps = dict[str, list[float]]  # seconds, by the kind of move

# The app, noting each result that it computes in the file named by its first argument.
NOTING_APP = """
import sys
from gak import cli
from gak.ui.calls import cache
get, log = cache.get_or_compute, open(sys.argv[1], "w", buffering=1)
cache.get_or_compute = lambda key, work, bar: get(key, lambda _: (work(bar), print(hash(key), file=log))[0], None)
cli.main(["app", "--port", sys.argv[2]])
"""


class Visitor:
    def __init__(self, socket: Any, page: str, query: str) -> None:
        self.socket, self.page, self.query = socket, page, query
        self.widgets: dict[str, Any] = {}  # by label
        self.session = ""
        self.errors, self.saw_secret = 0, False

    async def receive(self) -> ForwardMsg:
        raw = await asyncio.wait_for(self.socket.recv(), 120)
        self.saw_secret |= SECRET.encode() in raw
        return ForwardMsg.FromString(raw)

    async def run(self, *states: WidgetState) -> float:
        """Rerun the page, and return the seconds until all of it has arrived."""
        request, start = BackMsg(), time.perf_counter()
        request.rerun_script.page_name, request.rerun_script.query_string = self.page, self.query
        request.rerun_script.widget_states.widgets.extend(states)
        await self.socket.send(request.SerializeToString())
        while True:
            message = await self.receive()
            kind, element = message.WhichOneof("type"), message.delta.new_element
            if (
                kind == "script_finished"
                and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return time.perf_counter() - start
            if kind == "new_session":
                self.session = message.new_session.initialize.session_id
            elif kind == "page_info_changed":
                self.query = message.page_info_changed.query_string
            elif name := element.WhichOneof("type"):
                widget = getattr(element, name)
                self.widgets[getattr(widget, "label", getattr(widget, "component_name", name))] = (
                    widget
                )
                self.errors += name == "exception" or (
                    name == "alert" and widget.format == widget.ERROR
                )

    async def stroke(self, chance: random.Random) -> float:
        """One in four is taught as well, after which the examples are compared afresh."""
        points = tracks.track(
            shape := chance.choice(tracks.SHAPES), chance.randrange(10**6)
        ).tolist()
        strokes = json.dumps({"strokes": [{"number": time.time(), "track": points}]})
        seconds = await self.run(WidgetState(id=self.widgets["gak_pad"].id, json_value=strokes))
        if chance.random() < 0.25:
            await self.run(WidgetState(id=self.widgets[shape].id, trigger_value=True))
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
        slider = [
            widget for label, widget in self.widgets.items() if label.startswith(f"{which}, how")
        ][-1]
        return await self.run(
            WidgetState(id=slider.id, string_array_value={"data": [chance.choice(slider.options)]})
        )

    async def upload(self, address: str) -> None:
        name, content = f"{SECRET}.npz", to_bytes(gak.generate("cbf", n=90), ".npz")
        request = BackMsg(
            file_urls_request={"request_id": "1", "file_names": [name], "session_id": self.session}
        )
        await self.socket.send(request.SerializeToString())
        while not (urls := (await self.receive()).file_urls_response.file_urls):
            pass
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
        uploader = next(
            widget for label, widget in self.widgets.items() if label.startswith("Your file")
        )
        await self.run(
            WidgetState(id=uploader.id, file_uploader_state_value={"uploaded_file_info": [file]})
        )


async def attend(number: int, address: str, comparing: bool, end: float, laps: Laps) -> Visitor:
    """Visitor 0 may run Compare, 1 uploads a set, and 2 asks for it. Half of the class shares one set."""
    chance, (move, page, view) = random.Random(number), ROLES[number % len(ROLES)]
    query = f"set={'upload' if number == 2 else 'Libras' if number % 2 else chance.choice(list(BUNDLED))}"
    await asyncio.sleep(chance.uniform(0, PAUSE[1]))
    async with connect(
        address.replace("http", "ws") + "/_stcore/stream", max_size=None, proxy=None
    ) as socket:
        if number == 0:
            visitor = Visitor(socket, "Compare", "set=ArrowHead&mode=full&also=GunPoint")
            await visitor.run()
            if comparing:
                await visitor.run(WidgetState(id=visitor.widgets["Run"].id, trigger_value=True))
            while time.monotonic() < end:
                await asyncio.sleep(1)
                await visitor.run()
            assert visitor.widgets["Run"].disabled == comparing, (
                "Compare must run to the end of the lesson"
            )
            return visitor
        visitor = Visitor(socket, "Data", "view=upload")
        if number == 1:
            await visitor.run()
            await visitor.upload(address)
            query = "set=upload"
        visitor.page, visitor.query = page, f"{query}&view={view}"
        await visitor.run()
        while time.monotonic() < end:
            await asyncio.sleep(chance.uniform(*PAUSE))
            laps[move].append(await getattr(visitor, move)(chance))
    return visitor


async def lesson(
    address: str, server: psutil.Process, comparing: bool
) -> tuple[list[Visitor], Laps, list[float]]:
    async with connect(
        address.replace("http", "ws") + "/_stcore/stream", max_size=None, proxy=None
    ) as socket:
        await Visitor(
            socket, "Classify", "set=cbf&view=result"
        ).run()  # the teacher is first, and starts the engine
    laps, memory, end = {move: [] for move, *_ in ROLES}, [], time.monotonic() + SECONDS
    visitors = asyncio.gather(
        *(attend(number, address, comparing, end, laps) for number in range(VISITORS))
    )
    while not visitors.done() and time.monotonic() < end:
        memory.append(
            sum(process.memory_info().rss for process in (server, *server.children())) / 1e6
        )
        await asyncio.sleep(1)
    return await visitors, laps, memory


def main() -> None:
    moves = (
        f"{move}: median, 95th percentile, s" for move in dict.fromkeys(move for move, *_ in ROLES)
    )
    table("Compare", "Moves", *moves, "Errors", "Peak MB by quarter", "Computed twice")
    slowest = []
    for comparing in (False, True):
        with (
            tempfile.NamedTemporaryFile() as log,
            harness.server([sys.executable, "-c", NOTING_APP, log.name]) as (address, process),
        ):
            visitors, laps, memory = asyncio.run(
                lesson(address, psutil.Process(process.pid), comparing)
            )
            computed = Counter(Path(log.name).read_text().split())
        assert [number for number, visitor in enumerate(visitors) if visitor.saw_secret] == [1]
        slowest.append(np.percentile(laps["slider"], 95))
        peaks = ", ".join(f"{max(part):.0f}" for part in np.array_split(memory, 4))
        row(
            "running" if comparing else "idle",
            sum(map(len, laps.values())),
            *(
                "{:.2f}, {:.2f}".format(*np.percentile(seconds, [50, 95]))
                for seconds in laps.values()
            ),
            sum(visitor.errors for visitor in visitors),
            peaks,
            f"{computed.total() - len(computed)} of {len(computed)}",
        )
    print(
        f"\nWith Compare, the sliders' 95th percentile is {slowest[1] / slowest[0]:.2f}× as high."
    )
    print("Nobody saw another's upload.")


if __name__ == "__main__":
    main()
