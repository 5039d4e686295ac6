"""A child process that can neither block us nor outlive us."""

from __future__ import annotations

import os
import selectors
import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from subprocess import PIPE, Popen, TimeoutExpired

from statref.errors import InvalidInput
from statref.oracle.protocol.lines import LONGEST_LINE

CHUNK = 2**16  # bytes
KEPT_STDERR = 240  # bytes, the last ones
GLANCE = 0.05  # seconds between looks at whether it has exited


class Child:
    """It is started without a shell, in a process group of its own."""

    def __init__(self, command: Sequence[str]) -> None:
        if os.name != "posix":
            raise InvalidInput("running a program needs a POSIX system; use export and judge")
        try:
            self._process = Popen(
                command, 0, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
            )
        except OSError as error:
            raise InvalidInput(f"cannot run {command[0]}: {error.strerror}") from None
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._in, self._out, self._err = (
            self._process.stdin,
            self._process.stdout,
            self._process.stderr,
        )
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._out, selectors.EVENT_READ)
        self._selector.register(self._err, selectors.EVENT_READ)
        os.set_blocking(self._in.fileno(), False)
        self._unsent, self._unread, self.stderr = b"", bytearray(), b""

    def send(self, line: str) -> None:
        """Queue a line. It is written while we wait for one."""
        if not self._unsent:
            self._selector.register(self._in, selectors.EVENT_WRITE)
        self._unsent += line.encode()

    def receive(self, deadline: float) -> str:
        """The next line, cut short once it is past the limit.

        Raises:
            TimeoutError: If none comes by the deadline.
            EOFError: If none can come.
        """
        while b"\n" not in self._unread and len(self._unread) <= LONGEST_LINE:
            if time.monotonic() > deadline:
                raise TimeoutError
            # Once it has exited, all that it wrote is in the pipes, whoever still holds them.
            exited = self._process.poll() is not None
            if not self._exchange(0 if exited else GLANCE) and exited:
                if not self._unread:
                    raise EOFError
                break
        line, _, self._unread = self._unread.partition(b"\n")
        return line.decode(errors="replace")

    def _exchange(self, seconds: float) -> bool:
        """Move what can be moved along the three pipes. Returns whether stdout stirred."""
        ready = [key.fileobj for key, _ in self._selector.select(seconds)]
        if self._in in ready:
            try:
                self._unsent = self._unsent[os.write(self._in.fileno(), self._unsent[:CHUNK]) :]
            except BrokenPipeError:
                self._unsent = b""
            if not self._unsent:
                self._selector.unregister(self._in)
        for pipe in (self._out, self._err):
            if pipe in ready:
                if not (data := os.read(pipe.fileno(), CHUNK)):
                    self._selector.unregister(pipe)
                elif pipe is self._out:
                    self._unread += data
                else:
                    self.stderr = (self.stderr + data)[-KEPT_STDERR:]
        return self._out in ready

    def stop(self, grace: float = 0) -> int:
        """Close its input, give it `grace` seconds, then kill its group. Returns its status."""
        try:
            self._in.close()
            with suppress(TimeoutExpired):
                self._process.wait(grace)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            for resource in (self._selector, self._out, self._err):
                resource.close()
        return self._process.wait()
