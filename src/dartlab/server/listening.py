"""Running the application on a socket of our own, so that a busy port is a message."""

import asyncio
import errno
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

import uvicorn

from dartlab.base.errors import DartLabError
from dartlab.server.access import Policy
from dartlab.server.application import create_app
from dartlab.server.shutdown import GRACE_SECONDS


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise DartLabError(f"Port {port} is in use. Choose another with --port.") from error
        raise DartLabError(f"Cannot listen on {host} port {port}: {error.strerror}.") from error
    # Accepted sockets inherit this. Without it a small write can wait 40 ms for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server(uvicorn.Server):
    def __init__(self, policy: Policy, on_ready: Callable[[], object]) -> None:
        config = uvicorn.Config(
            create_app(policy),
            lifespan="on",
            log_config=None,
            access_log=False,  # a sign-in link has the token in it
            server_header=False,
            timeout_graceful_shutdown=GRACE_SECONDS + 2,
        )
        super().__init__(config)
        self._on_ready = on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        super().handle_exit(sig, frame)
        # Shutdown is bounded already. A second Ctrl+C would skip stopping the agents, and print tracebacks.
        self.force_exit = False

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        # Uvicorn's own choice of event loop may be one that cannot start processes on Windows.
        asyncio.run(self.serve(sockets))


@contextmanager
def serving_in_background(token: str) -> Iterator[str]:
    """Yield the URL of a server on a free loopback port. When the block ends, its agents are gone."""
    ready = threading.Event()
    server = Server(Policy(token), ready.set)
    with listen("127.0.0.1", 0) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), name="dartlab-server")
        thread.start()
        try:
            while not ready.wait(0.05):
                if not thread.is_alive():
                    raise DartLabError("The server did not start. `dartlab serve` shows why.")
            yield url
        finally:
            server.should_exit = True
            thread.join()
