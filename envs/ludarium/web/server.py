"""The page's server. It listens on loopback, and answers only its own page."""

import logging
import socket
import threading
from pathlib import Path
from typing import Any

import flask
from markdown_it import MarkdownIt
from werkzeug.exceptions import BadRequest, Conflict, Forbidden, HTTPException, InternalServerError
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from ludarium.core.game import Game, State
from ludarium.render import Replay
from ludarium.render.lettering import font_file
from ludarium.text.rulebook import rules_text
from ludarium.web import messages
from ludarium.web.advice import Adviser
from ludarium.web.messages import Message
from ludarium.web.sitting import OpponentError, Sitting

HOST = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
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


def _with_headers(response: flask.Response) -> flask.Response:
    response.headers.update(HEADERS)
    return response


def _refusal(error: Exception) -> tuple[Message, int]:
    """What an agent raised may hold its secrets, so that goes to the terminal alone."""
    if not isinstance(error, HTTPException):
        _log.error("%s", error, exc_info=error.__cause__ or error)
        cause = str(error) if isinstance(error, OpponentError) else "the server failed"
        error = InternalServerError(f"{cause}; the terminal says more")
    return {"error": error.description}, error.code or 500


def _number(source: Any, name: str, choices: range | list[int]) -> int:
    value = source.get(name) if hasattr(source, "get") else None
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 10:
        value = int(value)
    if type(value) is not int or value not in choices:
        allowed = f"from {choices.start} to {choices.stop - 1}" if isinstance(choices, range) else f"among {choices}"
        raise BadRequest(f"{name} must be a whole number {allowed}")
    return value


def _static(filename: str) -> flask.Response:
    media_type = MEDIA_TYPES.get(Path(filename).suffix, "application/octet-stream")
    return flask.send_from_directory(STATIC, filename, mimetype=media_type)


def _app(game: Game) -> flask.Flask:
    app = flask.Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 4096
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.before_request(_guard)
    app.after_request(_with_headers)
    app.register_error_handler(Exception, _refusal)
    app.get("/static/<path:filename>")(_static)

    @app.get("/replay")
    def page() -> flask.Response:
        return _static("page.html")

    @app.get("/font.ttf")
    def font() -> flask.Response:
        return flask.Response(font_file("ttf"), mimetype="font/ttf")

    @app.get("/api/rules")
    def rules() -> Message:
        return {"html": MarkdownIt("js-default").disable("image").render(rules_text(game))}

    return app


class _Viewing:
    """A replay, opened at any step for any seat."""

    def __init__(self, replay: Replay) -> None:
        self.replay, self.actions = replay, replay.actions
        self._state, self._step = next(replay.states()), 0

    def _at(self, step: int) -> State:
        if step < self._step:
            self._state, self._step = next(self.replay.states()), 0
        for action in self.actions[self._step : step]:
            self._state.step(action)
        self._step = step
        return self._state

    def message(self) -> Message:
        query, game = flask.request.args, self.replay.game
        step = _number(query, "step", range(len(self.actions) + 1))
        seat = _number(query, "seat", range(game.num_players)) if "seat" in query else None
        told = len(self._at(step - 1).events(seat)) if step else 0
        names = self.replay.players or [""] * game.num_players
        more = {"step": step, "steps": len(self.actions), "players": names, "told_before": told}
        return messages.position(self._at(step), seat) | more

    def file(self) -> flask.Response:
        attachment = {"Content-Disposition": f'attachment; filename="{self.replay.game.id}.json"'}
        return flask.Response(self.replay.to_json(), mimetype="application/json", headers=attachment)


def replay_app(replay: Replay) -> flask.Flask:
    app, viewing, lock = _app(replay.game), _Viewing(replay), threading.Lock()

    @app.get("/api/replay")
    def step() -> Message:
        with lock:
            return viewing.message()

    app.get("/replay.json")(viewing.file)
    app.get("/", endpoint="home")(lambda: flask.redirect("/replay"))
    return app


class _Playing:
    """The game lives here and not in the page, so a reload keeps it. Requests take their turns."""

    def __init__(self, sitting: Sitting, adviser: Adviser) -> None:
        self._sitting, self._adviser, self._lock = sitting, adviser, threading.Lock()
        self._last_game: _Viewing | None = None

    def _table(self, *, show_first: bool) -> Message:
        message = messages.table(self._sitting, show_first=show_first)
        if self._sitting.state.is_over:
            self._last_game = _Viewing(self._sitting.replay())
        return message

    def _request(self) -> Any:
        """A second click, or another tab, must not act on a position that it has not seen."""
        body = flask.request.get_json()
        if _number(body, "turn", range(10**9)) != self._sitting.turn:
            raise Conflict("the game has moved on in another tab")
        return body

    def _decision(self) -> Any:
        body = self._request()
        if not self._sitting.is_asked:
            raise Conflict("it is not your turn")
        return body

    def _ended(self) -> _Viewing:
        if self._last_game is None:
            raise Conflict("a replay holds every secret, so there is none until a game has ended")
        return self._last_game

    def game(self) -> Message:
        with self._lock:
            return self._table(show_first=False)

    def move(self) -> Message:
        with self._lock:
            self._sitting.play(_number(self._decision(), "action", self._sitting.state.legal_actions()))
            return self._table(show_first=True)

    def new(self) -> Message:
        with self._lock:
            self._request()
            self._sitting.deal()
            return self._table(show_first=True)

    def advice(self) -> Message:
        with self._lock:
            also, state = self._decision().get("also", []), self._sitting.state
            if not isinstance(also, list) or any(type(a) is not int or a not in state.legal_actions() for a in also):
                raise BadRequest("also must be a list of legal actions")
            moves = [move._asdict() for move in self._adviser.consider(state, also)]
            return {"adviser": self._adviser.label, "method": self._adviser.method, "moves": moves}

    def replay(self) -> Message:
        with self._lock:
            return self._ended().message() | {"can_play": True}

    def file(self) -> flask.Response:
        with self._lock:
            return self._ended().file()


def play_app(sitting: Sitting, adviser: Adviser) -> flask.Flask:
    app, playing = _app(sitting.game), _Playing(sitting, adviser)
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
