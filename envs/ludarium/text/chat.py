"""`chat@MODEL`: a model on any server with OpenAI's chat API."""

import json
import os
import re
from functools import lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ludarium.core.checks import whole_number
from ludarium.core.extras import how_to_install
from ludarium.core.game import Game
from ludarium.core.registry import imported
from ludarium.text.agent import TextAgent
from ludarium.text.keys import safe_message, without_keys
from ludarium.text.models import Model, Reply, Tokens
from ludarium.text.prompts import as_messages

if TYPE_CHECKING:
    from openai import OpenAI

PREFIX = "chat@"
TIMEOUT = 600
"""Seconds for one reply."""

_CUT_OFF = ("length", "model_length", "content_filter", "abort", "error")
"""The values of `finish_reason` that say that the model had not finished."""
_AGENTS_OWN = ("attempts", "history", "parse", "concurrency", "retries")
_REFUSED = {
    **dict.fromkeys(("api_key", "key", "base_url"), "names are stored; set OPENAI_API_KEY and OPENAI_BASE_URL"),
    **dict.fromkeys(("model", "messages", "n", "stream"), "Ludarium sets it"),
}


class ChatError(OSError):
    """A failed call, in words that hold no key. It keeps what tells whether to try again, and not the request."""

    status_code: int | None = None
    code: str | None = None
    headers: dict[str, str] | None = None


@lru_cache(maxsize=16)
def _client(url: str | None, key: str, _process: int) -> "OpenAI":
    """Shared, with its connections. A local server needs no key, but the client does."""
    import openai

    return openai.OpenAI(base_url=url, api_key=key or "none", max_retries=0)


class Chat(Model):
    """It reads its address and key from the environment at each call, so it holds neither."""

    def __init__(self, model: str, server: str, timeout: int, request: dict[str, Any]) -> None:
        self._model, self._timeout, self._request = model, timeout, request
        self._url, self._key = f"{server}_BASE_URL", f"{server}_API_KEY"
        _client(*self._settings(), os.getpid())  # or each thread of the first calls would make one

    def _settings(self) -> tuple[str | None, str]:
        url, key = (os.environ.get(name, "").strip() for name in (self._url, self._key))
        if not url and not (key and self._key == "OPENAI_API_KEY"):
            raise ValueError(
                f"{PREFIX}{self._model} needs {self._url}, or OPENAI_API_KEY alone for OpenAI's own server"
            )
        if url and not re.match(r"https?://[^/\s]", url):
            raise ValueError(f"{self._url} must be an address such as http://localhost:8000/v1")
        if not re.fullmatch("[!-~]*", key):
            raise ValueError(f"{self._key} holds a space or a character that no key has")
        return url or None, key

    def reply(self, rules: str, question: str) -> Reply:
        client = _client(*self._settings(), os.getpid())
        try:
            messages: Any = as_messages(rules, question)
            answer = client.chat.completions.with_raw_response.create(
                model=self._model, messages=messages, extra_body=self._request, timeout=self._timeout
            )
            return _read(answer.http_response.text)
        except Exception as error:
            failure = self._explained(error, urlsplit(str(client.base_url)).netloc.rpartition("@")[2])
        raise failure  # out here, so that it does not carry the original along

    def _explained(self, error: Any, host: str) -> ChatError:
        status, body = getattr(error, "status_code", None), getattr(error, "body", None)
        said = body.get("message") or body.get("detail") or body if isinstance(body, dict) else body
        words = " ".join(safe_message(str(said or error.__cause__ or error)).split())[:300]
        hint = {401: f"; check {self._key}", 404: f"; check the model's name and {self._url}"}.get(status or 0, "")
        failure = ChatError(f"{host} {f'answered {status}' if status else 'gave no reply'}: {words.rstrip('.')}{hint}")
        if status:
            failure.status_code = status
            failure.code = "insufficient_quota" if error.code == "insufficient_quota" else None
            failure.headers = {"retry-after": safe_message(error.response.headers.get("retry-after", ""))}
        return failure


def _read(body: str) -> Reply:
    """Reasoning that a server sends apart is kept in front, where the parser skips it."""
    try:
        answer = json.loads(body)
        choice, usage = answer["choices"][0], answer.get("usage") or {}
        text = choice["message"].get("content") or ""
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        if reasoning := choice["message"].get("reasoning_content") or choice["message"].get("reasoning"):
            text = f"<think>{reasoning.replace('</think>', '')}</think>\n{text}"
        cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens")
        counts = usage.get("prompt_tokens"), cached, usage.get("completion_tokens")
        tokens = Tokens(*(max(0, int(count or 0)) for count in counts))
        return Reply(without_keys(text), choice.get("finish_reason") in _CUT_OFF, tokens)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ValueError(f"this is no chat completion: {body[:10_000]}") from None


def _value(text: str) -> Any:
    try:
        return json.loads(text.lower() if text in ("True", "False") else text)
    except ValueError:
        return text


def _parts(name: str) -> tuple[str, dict[str, Any]]:
    model, *settings = (part.strip() for part in re.split(r",(?=\s*\w+=)", name.removeprefix(PREFIX)))
    if not model or re.search("[,=]", model):
        raise ValueError("a chat agent is named chat@MODEL, or with options, as in chat@MODEL,temperature=0,seed=1")
    return model, {key: _value(value) for key, _, value in (setting.partition("=") for setting in settings)}


def identity(name: str) -> str:
    """What its games and replies are known by. The options that change no reply may differ when a run goes on."""
    model, options = _parts(name)
    kept = sorted(options.keys() - {"concurrency", "retries", "timeout"})
    return ",".join([f"{PREFIX}{model}", *(f"{key}={json.dumps(options[key])}" for key in kept)])


def chat_agent(name: str, game: Game, seed: int | None) -> TextAgent:
    """For `chat@MODEL,OPTION=VALUE,...`. Options that are not Ludarium's go into each request."""
    model, options = _parts(name)
    for key in options.keys() & _REFUSED:
        raise ValueError(f"{PREFIX}{model} takes no {key}, as {_REFUSED[key]}")
    if find_spec("openai") is None:
        raise ImportError(f"{PREFIX}{model} needs the extra [chat] (openai not found). {how_to_install('chat')}")
    own = {key: options.pop(key) for key in _AGENTS_OWN if key in options}
    if "parse" in own:
        own["parse"] = imported(str(own["parse"]))
    server = str(options.pop("server", "OPENAI")).upper()
    timeout = whole_number("timeout", options.pop("timeout", TIMEOUT), 1)
    return TextAgent(game, Chat(model, server, timeout, options), seed, **own)
