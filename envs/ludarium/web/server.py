"""The page's server. It listens on loopback, and answers only its own page."""

import logging
import re
import secrets
import socket
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import flask
from markdown_it import MarkdownIt
from werkzeug.exceptions import BadRequest, Conflict, Forbidden, HTTPException, InternalServerError
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from ludarium.core.game import State
from ludarium.render import Replay
from ludarium.render.lettering import font_file
from ludarium.render.pictures import scene_of
from ludarium.text.rulebook import rules_text
from ludarium.web import messages
from ludarium.web.advice import Adviser
from ludarium.web.messages import Message
from ludarium.web.sitting import OpponentError, Sitting
from ludarium.web.viewing import Viewing

HOST = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
RUN_HEADER = "Ludarium-Run"
"""The page sends back what it was given here, which is how a server that was started again is noticed."""
STATIC = Path(__file__).with_name("static")
MEDIA_TYPES = {".css": "text/css", ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml"}
"""Flask would ask the system, and Windows' registry may call a script plain text, which a browser will not run."""

_log = logging.getLogger("ludarium")


def _guard() -> None:
    """Another host name is how a stranger's page would reach loopback as its own origin."""
    request = flask.request
    host = request.headers.get("Host", "")
    if host.partition(":")[0] not in (HOST, "localhost"):
        raise Forbidden(f"this server answers only as {HOST} or localhost")
    is_foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    is_link = request.headers.get("Sec-Fetch-Mode") == "navigate" and request.path in ("/", "/replay")
    if request.headers.get("Origin", f"http://{host}") != f"http://{host}" or (is_foreign and not is_link):
        raise Forbidden("this server answers only its own page")


def _refusal(error: Exception) -> tuple[Message, int]:
    """What an agent raised may hold its secrets, so that goes to the terminal alone."""
    if not isinstance(error, HTTPException):
        _log.error("%s", error, exc_info=error.__cause__ or error)
        cause = str(error) if isinstance(error, OpponentError) else f"the server failed with {type(error).__name__}"
        error = InternalServerError(f"{cause}; the terminal says more")
    return {"error": error.description}, error.code or 500


def _number(source: Any, name: str, choices: range | list[int] | None = None) -> int:
    value = source.get(name) if hasattr(source, "get") else None
    if isinstance(value, str) and re.fullmatch("-?[0-9]{1,30}", value):
        value = int(value)
    if type(value) is not int or (choices is not None and value not in choices):
        raise BadRequest(f"{name} must be a whole number" + ("" if choices is None else f" among {list(choices)}"))
    return value


def _static(filename: str) -> flask.Response:
    media_type = MEDIA_TYPES.get(Path(filename).suffix, "application/octet-stream")
    return flask.send_from_directory(STATIC, filename, mimetype=media_type)


def _app(shown: Callable[[], State]) -> flask.Flask:
    """`shown` gives a state of the game that the request is about."""
    app, run = flask.Flask(__name__, static_folder=None), secrets.token_hex(8)
    app.config["MAX_CONTENT_LENGTH"] = 4096
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.before_request(_guard)
    app.register_error_handler(Exception, _refusal)
    app.get("/static/<path:filename>")(_static)

    @app.before_request
    def same_run() -> None:
        if flask.request.headers.get(RUN_HEADER, run) != run:
            raise Conflict("the server was started again, so the game that this page showed is gone")

    @app.after_request
    def with_headers(response: flask.Response) -> flask.Response:
        response.headers.update(HEADERS | {RUN_HEADER: run})
        return response

    @app.get("/replay")
    def page() -> flask.Response:
        return _static("page.html")

    @app.get("/font.ttf")
    def font() -> flask.Response:
        return flask.Response(font_file("ttf"), mimetype="font/ttf")

    @app.get("/api/rules")
    def rules() -> Message:
        return {"html": MarkdownIt("js-default").disable("image").render(rules_text(shown()))}

    return app


def _step(viewing: Viewing) -> Message:
    query = flask.request.args
    seat = _number(query, "seat", range(viewing.replay.game.num_players)) if "seat" in query else None
    return viewing.message(_number(query, "step"), seat)


def _file(replay: Replay) -> flask.Response:
    attachment = {"Content-Disposition": f'attachment; filename="{replay.game.id}.json"'}
    return flask.Response(replay.to_json(), mimetype="application/json", headers=attachment)


def replay_app(replay: Replay) -> flask.Flask:
    app, viewing, lock = _app(lambda: next(replay.states())), Viewing(replay), threading.Lock()

    @app.get("/api/replay")
    def step() -> Message:
        with lock:
            return _step(viewing)

    app.get("/replay.json", endpoint="file")(lambda: _file(replay))
    app.get("/", endpoint="home")(lambda: flask.redirect("/replay"))
    return app


class _Playing:
    """The game lives here and not in the page, so a reload keeps it. Requests take their turns."""

    def __init__(self, sitting: Sitting, adviser: Adviser) -> None:
        self._sitting, self._adviser, self._lock = sitting, adviser, threading.Lock()
        self._last_game: Viewing | None = None

    def _table(self, *, show_first: bool) -> tuple[Message, int]:
        """Lets the others play. If one fails, the page still gets the table as it then stands."""
        sitting = self._sitting
        passed = [sitting.state.copy()] * show_first
        problem: Message = {}
        status = 200
        try:
            passed.extend(sitting.state.copy() for _ in sitting.others(forced=True))
        except OpponentError as error:
            problem, status = _refusal(error)
        if sitting.state.is_over:
            self._last_game = Viewing(sitting.replay())
        if not problem and sitting.keeper and (failure := sitting.keeper.error):
            problem = {"error": f"the game goes on, but {failure.filename} cannot be written: {failure.strerror}"}
        return messages.table(sitting, passed) | problem, status

    def _request(self) -> Any:
        """A second click, or another tab, must not act on a position that it has not seen."""
        body = flask.request.get_json()
        if _number(body, "turn") != self._sitting.turn:
            raise Conflict("the game has moved on since this page showed it, perhaps in another tab")
        return body

    def _decision(self) -> Any:
        body = self._request()
        if not self._sitting.is_asked:
            raise Conflict("it is not your turn")
        return body

    def _ended(self) -> Viewing:
        if self._last_game is None:
            raise Conflict("a replay holds every secret, so there is none until a game has ended")
        return self._last_game

    def shown(self) -> State:
        return next(self._ended().replay.states()) if "replay" in flask.request.args else self._sitting.state

    def game(self) -> tuple[Message, int]:
        with self._lock:
            return self._table(show_first=False)

    def move(self) -> tuple[Message, int]:
        """`then` has the rest of a gesture's actions, if it has several."""
        with self._lock:
            body, state = self._decision(), self._sitting.state
            run = [_number(body, "action", state.legal_actions())]
            if then := body.get("then"):
                runs = (list(gesture.actions) for gesture in scene_of(state, state.seat).gestures)
                run = next((one for one in runs if (one[:1], one[1:]) == (run, then)), [])
            if not run:
                raise BadRequest("action and then must be the actions of a gesture")
            self._sitting.play(*run)
            return self._table(show_first=True)

    def new(self) -> tuple[Message, int]:
        with self._lock:
            self._request()
            self._sitting.deal()
            return self._table(show_first=True)

    def advice(self) -> Message:
        with self._lock:
            also, state, adviser = self._decision().get("also", []), self._sitting.state, self._adviser
            if not isinstance(also, list) or any(type(a) is not int or a not in state.legal_actions() for a in also):
                raise BadRequest("also must be a list of legal actions")
            try:
                moves = adviser.consider(state, also)
            except Exception as error:
                raise OpponentError(f"the adviser {adviser.label} failed with {type(error).__name__}") from error
            best, why = adviser.recommend(moves)
            listed = [move._asdict() for move in moves]
            return {
                "adviser": adviser.label,
                "method": adviser.method,
                "moves": listed,
                "best": best.action,
                "why": why,
            }

    def replay(self) -> Message:
        with self._lock:
            return _step(self._ended()) | {"can_play": True}

    def file(self) -> flask.Response:
        with self._lock:
            return _file(self._ended().replay)


def play_app(sitting: Sitting, adviser: Adviser) -> flask.Flask:
    playing = _Playing(sitting, adviser)
    app = _app(playing.shown)
    app.add_url_rule("/", "page")
    app.get("/api/game")(playing.game)
    app.post("/api/move")(playing.move)
    app.post("/api/new")(playing.new)
    app.post("/api/advice")(playing.advice)
    app.get("/api/replay")(playing.replay)
    app.get("/replay.json")(playing.file)
    return app


class _Quiet(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """A line for each click would bury the address."""


def listen(app: flask.Flask, port: int = 0) -> BaseWSGIServer:
    """A server that has yet to `serve_forever`. Port 0 is any free one."""
    if not 0 <= port <= 65535:
        raise ValueError(f"a port is a whole number from 1 to 65535, not {port}")
    try:
        bound = socket.create_server((HOST, port))  # Werkzeug would exit the process if it could not bind
    except OSError as error:
        raise ValueError(f"port {port} cannot be used ({error.strerror}); choose another, or leave it out") from None
    with bound:
        return make_server(HOST, bound.getsockname()[1], app, threaded=True, request_handler=_Quiet, fd=bound.fileno())
