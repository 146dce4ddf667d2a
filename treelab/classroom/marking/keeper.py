"""usage: keeper.py SECONDS MEGABYTES COMMAND...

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


def keep(seconds: float, megabytes: float, command: list[str]) -> str:
    """One of "ended", "time", "memory" and "dismissed"."""
    if sys.platform == "linux":  # A process whose parent has gone becomes our child, not init's.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    dismissal = threading.Thread(target=os.read, args=(0, 1), daemon=True)
    dismissal.start()
    deadline, nowhere = time.monotonic() + seconds, subprocess.DEVNULL
    process = subprocess.Popen(
        command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
    )
    family: set[psutil.Process] = set()
    try:
        while process.poll() is None:
            family = {one for one in family if one.is_running()} | descendants()
            if time.monotonic() > deadline:
                return "time"
            if sum(map(memory, family)) > megabytes * 2**20:
                return "memory"
            dismissal.join(0.1)
            if not dismissal.is_alive():
                return "dismissed"
        return "ended"
    finally:
        end(family)


def descendants() -> set[psutil.Process]:
    return set(psutil.Process().children(recursive=True))


def memory(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0


def end(family: set[psutil.Process]) -> None:
    """In rounds, since a process may start another while it is being ended."""
    family |= descendants()
    for _ in range(10):
        for process in family:
            with suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(family, timeout=1)
        if not (family := descendants()):
            return


if __name__ == "__main__":
    print(keep(float(sys.argv[1]), float(sys.argv[2]), sys.argv[3:]))
