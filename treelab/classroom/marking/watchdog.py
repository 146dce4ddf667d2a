"""usage: watchdog.py SECONDS MEGABYTES COMMAND...

Run a command within limits, end every process that it started, and print how it ended.
The command is also stopped when our standard input closes, so nothing outlives the marker.
This runs as a script, and does without treelab in order to start quickly.
"""

import ctypes
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

PR_SET_CHILD_SUBREAPER = 36


def watch(seconds: float, megabytes: float, command: list[str]) -> str:
    """One of "ended", "time", "memory" and "cancelled"."""
    if sys.platform == "linux":  # A process whose parent has gone becomes our child, not init's.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    # This thread lives until our standard input closes.
    input_open = threading.Thread(target=os.read, args=(0, 1), daemon=True)
    input_open.start()
    deadline, nowhere = time.monotonic() + seconds, subprocess.DEVNULL
    process = subprocess.Popen(
        command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
    )
    processes: set[psutil.Process] = set()
    try:
        while process.poll() is None:
            processes = {one for one in processes if one.is_running()} | descendants()
            if time.monotonic() > deadline:
                return "time"
            if sum(map(memory, processes)) > megabytes * 2**20:
                return "memory"
            input_open.join(0.1)
            if not input_open.is_alive():
                return "cancelled"
        return "ended"
    finally:
        kill_all(processes)


def descendants() -> set[psutil.Process]:
    return set(psutil.Process().children(recursive=True))


def memory(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0


def kill_all(processes: set[psutil.Process]) -> None:
    """In rounds, since a process may start another while it is being ended."""
    processes |= descendants()
    for _ in range(10):
        for process in processes:
            with suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(processes, timeout=1)
        if not (processes := descendants()):
            return


if __name__ == "__main__":
    print(watch(float(sys.argv[1]), float(sys.argv[2]), sys.argv[3:]))
