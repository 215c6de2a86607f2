"""A network namespace that has only loopback, so that nothing started in it can reach a real service."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

# Holds the namespace open, and hands out sockets that belong to it. It ends when its channel closes.
_KEEPER = """
import fcntl, socket, struct
channel = socket.socket(fileno=0)
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
while channel.recv(1):
    with socket.socket() as made:
        socket.send_fds(channel, [b"."], [made.fileno()])
"""


class PrivateNetwork:
    def __init__(self):
        unshare, nsenter = shutil.which("unshare"), shutil.which("nsenter")
        if not (unshare and nsenter):
            pytest.skip("needs Linux with unshare and nsenter, for a loopback-only network")
        is_root = os.geteuid() == 0
        self._lock = threading.Lock()
        self._listeners = []
        self._channel, theirs = socket.socketpair()
        with theirs:
            command = [unshare, "-n" if is_root else "-rn", sys.executable, "-IS", "-c", _KEEPER]
            self._keeper = subprocess.Popen(command, stdin=theirs)
        try:
            self.socket().close()
        except (OSError, IndexError):
            self._keeper.wait()
            pytest.skip("needs the right to create a network namespace (unshare -n)")
        self._identity = _namespace_of(self._keeper.pid)
        as_user = () if is_root else ("-U", "--preserve-credentials")
        self.prefix = (nsenter, "-t", str(self._keeper.pid), "-n", *as_user)  # put before any command

    def socket(self):
        with self._lock:
            self._channel.send(b".")
            return socket.socket(fileno=socket.recv_fds(self._channel, 1, 1)[1][0])

    def listen(self):
        listener = self.socket()
        listener.set_inheritable(False)
        listener.bind(("127.0.0.1", 0))
        listener.listen(64)
        return listener

    def shared_port(self):
        """A free port. A server that binds it inside can be reached on it from outside, as by a browser."""
        listener = socket.create_server(("127.0.0.1", 0))
        self._listeners.append(listener)
        threading.Thread(target=self._forward, args=(listener,), daemon=True).start()
        return listener.getsockname()[1]

    def _forward(self, listener):
        with contextlib.suppress(OSError):
            while True:
                outer, _ = listener.accept()
                threading.Thread(target=self._join, args=(outer,), daemon=True).start()

    def _join(self, outer):
        with contextlib.suppress(OSError), outer, self.socket() as inner:
            inner.connect(outer.getsockname())
            replies = threading.Thread(target=_copy, args=(inner, outer), daemon=True)
            replies.start()
            _copy(outer, inner)
            replies.join()

    def processes(self):
        """Everything that runs inside, however it has detached itself."""
        others = (process for process in psutil.process_iter() if process.pid != self._keeper.pid)
        return [process for process in others if _namespace_of(process.pid) == self._identity]

    def close(self):
        for process in self.processes():
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        for listener in self._listeners:
            listener.shutdown(socket.SHUT_RDWR)
            listener.close()
        self._channel.close()
        self._keeper.wait()


def _namespace_of(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/ns/net").readlink()


def _copy(source, target):
    with contextlib.suppress(OSError):
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while chunk := source.recv(1 << 16):
            target.sendall(chunk)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_WR)
