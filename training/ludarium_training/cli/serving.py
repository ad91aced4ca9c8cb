"""What `play` and `replay` share: a page on loopback."""

import argparse
import contextlib
import os
import sys
import threading
import warnings
import webbrowser
from typing import TYPE_CHECKING

from ludarium_training.cli import options

if TYPE_CHECKING:
    from flask import Flask


def add_page(parser: options.Parser) -> None:
    group = parser.add_argument_group("the page")
    group.add_argument("--port", type=options.count, default=0, metavar="N", help="on 127.0.0.1 (default: a free one)")
    group.add_argument("--no-browser", action="store_true", help="only print the address")


def warn_of_port(args: argparse.Namespace, instead: str) -> None:
    if args.port:
        warnings.warn(f"--port has no effect, since there is no page with {instead}", stacklevel=1)


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


def serve(app: "Flask", args: argparse.Namespace) -> None:
    """Returns at Ctrl-C."""
    from ludarium.web.server import HOST, listen

    with listen(app, args.port) as server, contextlib.suppress(KeyboardInterrupt):
        address = f"http://{HOST}:{server.port}/"
        print(f"Open {address} (Ctrl-C stops the server)", flush=True)
        if not args.no_browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.serve_forever()
