"""Stand-ins for language models. Workers import this module by name."""

import asyncio
import contextlib
import json
import os
import random
import threading
import time
import zlib
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import ludarium


@cache
def brief_game(players=2):
    components = ludarium.game("alea").components | {"rounds": {players: 1}}
    return ludarium.game("alea", num_players=players, components=components)


def some_reply(prompt):
    """It depends on the prompt alone. One in four is illegal."""
    moves = prompt.partition("## Legal moves\n\n")[2].partition("\n\n")[0].splitlines()
    chance = random.Random(zlib.crc32(prompt.encode()))
    return "I resign." if chance.random() < 0.25 else f"<think>Hm.</think>{chance.choice(moves)}"


class Model:
    """It notes its calls. `before(number)` may raise, or return the seconds that the call takes."""

    def __init__(self):
        self.before = lambda number: 0
        self.calls, self.answered, self.at_once, self.most_at_once, self.threads = 0, 0, 0, 0, set()
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def call(self):
        with self._lock:
            self.calls, self.at_once = self.calls + 1, self.at_once + 1
            self.most_at_once, number = max(self.most_at_once, self.at_once), self.calls
            self.threads.add(threading.current_thread())
        answered = False
        try:
            yield self.before(number) or 0
            answered = True
        finally:
            with self._lock:
                self.at_once, self.answered = self.at_once - 1, self.answered + answered

    def hold_until(self, at_once):
        """No call ends before so many are under way, or else after a long wait."""
        deadline = time.monotonic() + 30
        self.holds = lambda: self.most_at_once < at_once and time.monotonic() < deadline

    def holds(self):
        return False


model = Model()


def ask(prompt):
    with model.call() as seconds:
        while model.holds():
            time.sleep(0.002)
        time.sleep(seconds)
        return some_reply(prompt)


async def ask_async(prompt):
    with model.call() as seconds:
        while model.holds():
            await asyncio.sleep(0.002)
        await asyncio.sleep(seconds)
        return some_reply(prompt)


async def also_async(prompt):
    return await ask_async(prompt)


async def has_a_wrong_key(_prompt):
    error = RuntimeError(f"Incorrect key: {os.environ.get('MY_API_KEY')}")
    error.status_code = 401
    raise error


def notes_its_process(prompt):
    Path(os.environ["CALLERS"], str(os.getpid())).touch()
    return some_reply(prompt)


async def is_killed(prompt):
    """Notes each reply in the file `CALLS`, and dies at the call `KILLED_AT`."""
    if model.calls + 1 == int(os.environ["KILLED_AT"]):
        os._exit(9)
    reply = await ask_async(prompt)
    with open(os.environ["CALLS"], "ab") as file:
        file.write(b".")
    return reply


def first_word(reply, moves):
    return next((move for move in moves if move.startswith(reply)), None)


def completion(content, finish_reason="stop", **message):
    usage = {"prompt_tokens": 100, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 64}}
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    return 200, {"object": "chat.completion", "choices": [choice], "usage": usage}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"path": self.path, "authorization": self.headers["Authorization"]})
        status, body, *headers = self.server.answer(request)
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for header in [("Content-Type", "application/json"), ("Content-Length", len(data)), *headers]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_arguments):
        pass


class ChatServer(ThreadingHTTPServer):
    """OpenAI's chat API, on loopback. `answer(request)` gives the status, the body and any headers."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.requests = f"http://127.0.0.1:{self.server_port}/v1", []
        self.answer = lambda request: completion(ask(request["messages"][-1]["content"]))
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_error):
        self.shutdown()
        self.server_close()
