"""Forwards MCP from stdio to the host's endpoint, for agents that cannot use HTTP.

It needs only the standard library: agents drop a server that starts slowly.
"""

import json
import os
import sys
import threading

URL_VARIABLE = "DARTLAB_MCP_URL"
TOKEN_VARIABLE = "DARTLAB_MCP_TOKEN"
_INTERNAL_ERROR = -32603
_writing = threading.Lock()


def _post(message: bytes) -> bytes:
    from http.client import HTTPConnection
    from urllib.parse import urlsplit

    url = urlsplit(os.environ[URL_VARIABLE])
    connection = HTTPConnection(url.netloc)
    headers = {
        "Authorization": f"Bearer {os.environ[TOKEN_VARIABLE]}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    }
    try:
        connection.request("POST", url.path, message, headers)
        response = connection.getresponse()
        body = response.read()
    finally:
        connection.close()
    if response.status >= 400:
        raise ConnectionError(f"HTTP {response.status}: {body[:300].decode(errors='replace')}")
    return body


def _forward(line: bytes) -> None:
    try:
        reply = _post(line)
    except Exception as error:  # every request must get an answer, or the agent waits for ever
        reply = _failure(line, f"DartLab did not answer: {error}")
    if reply:
        with _writing:
            sys.stdout.buffer.write(reply.strip() + b"\n")
            sys.stdout.buffer.flush()


def _failure(line: bytes, message: str) -> bytes:
    try:
        request_id = json.loads(line)["id"]
    except (ValueError, KeyError, TypeError):
        return b""
    error = {"code": _INTERNAL_ERROR, "message": message}
    return json.dumps({"jsonrpc": "2.0", "id": request_id, "error": error}).encode()


def main() -> None:
    for line in sys.stdin.buffer:
        if line.strip():
            threading.Thread(target=_forward, args=(line,), daemon=True).start()
    os._exit(0)  # at once, even with calls under way: the agent is gone


if __name__ == "__main__":
    main()
