"""No test may reach the default server of the `openai` client, or see the user's key, whatever goes wrong in it."""

import os
import socket

os.environ.pop("OPENAI_API_KEY", None)
os.environ["OPENAI_BASE_URL"] = "none"  # which a chat agent refuses, also in a process that a test starts

_getaddrinfo = socket.getaddrinfo


def _resolve(host, *arguments, **keywords):
    assert "openai.com" not in str(host), "a test must set OPENAI_BASE_URL to a server of its own"
    return _getaddrinfo(host, *arguments, **keywords)


socket.getaddrinfo = _resolve
