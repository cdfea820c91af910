"""A server process on loopback, and what the kernel says of it."""

import ctypes
import re
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.rig import BenchError

PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Server:
    pid: int
    port: int

    def memory_kb(self, field: str = "VmRSS") -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(rf"^{field}:\s*(\d+)", status, re.MULTILINE)[0])

    def cpu_seconds(self) -> float:
        """Of all its threads. /proc would round it down to hundredths."""
        clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(self.pid, ctypes.byref(clock)) != 0:
            raise BenchError("the server is gone")
        return time.clock_gettime(clock.value)

    def bytes_written(self) -> int:
        counts = Path(f"/proc/{self.pid}/io").read_text()
        return int(re.findall(r"^write_bytes: (\d+)", counts, re.MULTILINE)[0])


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def run_server(
    command: list[str],
    log: Path,
    port_once_ready: Callable[[], int | None],
    environment: Mapping[str, str] | None = None,
) -> Iterator[Server]:
    """Starts `command`, and at the end requires it to stop cleanly on SIGTERM."""

    def failure(what: str) -> BenchError:
        return BenchError(f"the server {what}:\n{log.read_text()[-2000:]}")

    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=environment)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (port := port_once_ready()) is None:
            if process.poll() is not None or time.monotonic() > deadline:
                raise failure("did not start")
            time.sleep(0.0005)
        yield Server(process.pid, port)
        process.terminate()
        if process.wait(PATIENCE_SECONDS) != 0:
            raise failure(f"ended with status {process.returncode}")
    finally:
        process.kill()
        process.wait()
