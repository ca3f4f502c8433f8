"""Runs a plan without `ros2 launch`. No process outlives this one, however it ends."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryFile
from threading import Event
from typing import IO

from gait_pd.errors import InputError
from gait_pd.nodes.graph import Process
from gait_pd.nodes.main import BAD_INPUT, FOLLOW_PARENT

_POLL_S = 0.2
_STOP_S = 10.0


class Running:
    """If `quiet`, what the processes write is shown only as the cause of a failure."""

    def __init__(self, processes: Sequence[Process], quiet: bool) -> None:
        self.children: dict[str, subprocess.Popen] = {}
        self._processes = {process.name: process for process in processes}
        self._logs: dict[str, IO[bytes]] = {name: TemporaryFile() for name in self._processes if quiet}  # noqa: SIM115

    def start(self, name: str) -> None:
        process, log = self._processes[name], self._logs.get(name)
        if name in self.children:
            self.children[name].communicate()
        self.children[name] = subprocess.Popen(
            # Without the working directory on its path, which may hold a checkout that has no messages built.
            [sys.executable, "-c", _START, *process.arguments, "--disable-external-lib-logs"],
            env={**os.environ, **process.environment, FOLLOW_PARENT: "1"},
            stdin=subprocess.PIPE,
            stdout=log or 2,
            stderr=log,
            start_new_session=True,  # Ctrl-C reaches only this process, which stops the others
        )

    def check(self) -> bool:
        """Restart what may be restarted, and raise for any other failure. False once a process has finished."""
        for name, child in self.children.items():
            if (code := child.poll()) is None:
                continue
            if code == 0:
                return False
            if code == BAD_INPUT:
                raise InputError(self._last_line(name) or f"the {name} node refused its input or parameters")
            if not self._processes[name].respawn:
                raise RuntimeError(f"the {name} node ended with code {code}. {self._last_line(name)}".strip())
            self.start(name)
        return True

    def wait(self, until: Event | None = None) -> None:
        """Watch over the processes until one finishes or the event is set."""
        until = until or Event()
        while self.check() and not until.wait(_POLL_S):
            pass

    def stop(self) -> None:
        for child in self.children.values():
            if child.stdin:
                child.stdin.close()
        deadline_s = time.monotonic() + _STOP_S
        for child in self.children.values():
            try:
                child.wait(max(deadline_s - time.monotonic(), 0))
            except subprocess.TimeoutExpired:
                child.kill()
                child.wait()
        for log in self._logs.values():
            log.close()

    def output(self, name: str) -> str:
        log = self._logs.get(name)
        return (
            os.pread(log.fileno(), 4096, max(os.fstat(log.fileno()).st_size - 4096, 0)).decode(errors="replace")
            if log
            else ""
        )

    def _last_line(self, name: str) -> str:
        return self.output(name).strip().rpartition("\n")[2]


_START = "import sys; sys.path = [p for p in sys.path if p]; from gait_pd.nodes.main import main; sys.exit(main())"


@contextmanager
def running(processes: Sequence[Process], quiet: bool = False) -> Iterator[Running]:
    graph = Running(processes, quiet)
    try:
        for process in processes:
            graph.start(process.name)
        yield graph
    finally:
        graph.stop()
