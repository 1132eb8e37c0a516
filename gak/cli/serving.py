"""`gak app`: Streamlit, told where to listen and to which names."""

import argparse
import runpy
import socket
import sys

from gak.paths import SITE

_LOOPBACK, _EVERYWHERE = "127.0.0.1", ("0.0.0.0", "::")
_ELSEWHERE = ("198.51.100.1", 9)  # reserved for documentation, so on no local network


def _address_for_others() -> str:
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        if probe.connect_ex(_ELSEWHERE):  # this sends nothing, and only looks up the route
            return socket.gethostname()
        return probe.getsockname()[0]


def app(arguments: argparse.Namespace) -> None:
    address = arguments.address or _LOOPBACK
    is_open = address in _EVERYWHERE
    hosts = (
        ["*"]
        if is_open and not arguments.host
        else [*arguments.host, address, _LOOPBACK, "localhost"]
    )
    shown = (arguments.host[0] if arguments.host else _address_for_others()) if is_open else address
    options = {"server.address": address, "browser.serverAddress": shown}
    options |= {"server.port": arguments.port, "server.baseUrlPath": arguments.base_path}
    sys.argv = [
        "streamlit",
        "run",
        str(SITE / "app.py"),
        *(f"--server.allowedHosts={host}" for host in hosts),
    ]
    sys.argv += [f"--{name}={value}" for name, value in options.items() if value]
    runpy.run_module("streamlit", run_name="__main__")
