"""Install treelab in .venv, beside this file, and run it. Only Python 3.11 or newer is needed.

python start.py [FOLDER] [JupyterLab options]   open the course
python start.py [FOLDER] --changed              say which lessons an upgrade has changed
python start.py [FOLDER] --fresh LESSON ...     put a fresh copy of a lesson beside yours
python start.py test [pytest arguments]         run the tests
python start.py refresh [notebooks]             run lessons again and save their outputs
python start.py worksheet [options]             make exercise sheets and their keys
python start.py mark FOLDER [options]           mark handed-in notebooks, by running their code
python start.py site [options]                  build the lessons as web pages
python start.py benchmark [arguments]           measure speed
"""

# An old Python must be able to read this file to reach the message below, so no new syntax here.

import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

OLDEST: "tuple[int, int]" = (3, 11)  # Python 2 stops here. Try: python3 start.py

if sys.version_info < OLDEST:
    sys.exit(
        f"treelab needs Python 3.11 or newer, and this is {sys.version.split()[0]}.\n"
        "Get one from https://www.python.org/downloads/ and run start.py with it."
    )

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
LOCK = VENV / "start.lock"  # It also marks the environment as ours to rebuild.
RECEIPT = VENV / "installed.json"  # It exists only while the environment is whole.
TOOLS = {"mark": "marking", "site": "site", "worksheet": "worksheets"}  # and their packages


def main(arguments: list[str]) -> int:
    command, rest = arguments[:1], arguments[1:]
    if command in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if command == ["test"]:
        install("test")
        os.chdir(ROOT)
        return hand_over("-m", "pytest", *rest)
    if command == ["benchmark"]:
        install("bench")
        os.chdir(ROOT)
        return hand_over("-m", "benchmarks", *rest)
    if command == ["refresh"]:
        install("test")
        return hand_over(str(ROOT / "scripts" / "refresh.py"), *rest)
    install()
    # With -P, a learner's own random.py in this folder cannot hide Python's.
    if command and command[0] in TOOLS:
        return hand_over("-P", "-m", f"treelab.classroom.{TOOLS[command[0]]}.command", *rest)
    os.environ["TREELAB_COMMAND"] = f"{Path(sys.executable).stem} {sys.argv[0]}"
    return hand_over("-P", "-m", "treelab.classroom.launcher", *arguments)


def install(*extras: str) -> None:
    """Make sure that .venv holds treelab and these extras."""
    if VENV.exists() and any(VENV.iterdir()) and not LOCK.exists():
        sys.exit(f"{VENV} was not made by start.py. Rename or delete it, then try again.")
    VENV.mkdir(exist_ok=True)
    with LOCK.open("a") as lock:
        hold(lock.fileno())
        project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
        had_project, had_extras = read_receipt()
        if had_project == project and set(extras) <= set(had_extras):
            return
        wanted = sorted({*extras, *had_extras})
        if had_project:
            # Fail now if there is no network, while what is installed is still known to be whole.
            say("Looking for the packages that are needed")
            pip_install(wanted, "--dry-run", "--quiet")
            RECEIPT.unlink()
        else:
            say(f"Making a Python environment in {VENV}")
            make_environment()
        say("Installing treelab. This can take a few minutes, but only once")
        pip_install(wanted)
        receipt = {"folder": str(ROOT), "project": project, "extras": wanted}
        RECEIPT.write_text(json.dumps(receipt), encoding="utf-8")


def hold(lock: int) -> None:
    """Keep a second start.py from installing at the same time. The lock dies with its holder."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(lock, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.set_inheritable(lock, True)  # pip keeps it, should it outlive us
    except (BlockingIOError, PermissionError):
        sys.exit("Another start.py is still installing. Let it finish, then try again.")


def read_receipt() -> tuple[str, list[str]]:
    """The hash of the pyproject.toml that is installed, and its extras. Blank if unusable."""
    try:
        receipt = json.loads(RECEIPT.read_text(encoding="utf-8"))
        # An environment breaks if it is moved, or if the Python that made it is replaced.
        subprocess.run([PYTHON, "-I", "-c", "import pip"], check=True, capture_output=True)
        if receipt["folder"] == str(ROOT):
            return receipt["project"], receipt["extras"]
    except (OSError, ValueError, KeyError, subprocess.CalledProcessError):
        pass
    return "", []


def make_environment() -> None:
    """Start from nothing, because pip takes a half-written package for an installed one."""
    import venv

    RECEIPT.unlink(missing_ok=True)
    for path in set(VENV.iterdir()) - {LOCK}:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    try:
        venv.create(VENV, with_pip=True, symlinks=sys.platform != "win32")
    except subprocess.CalledProcessError:
        sys.exit("Python could not set up pip. On Debian or Ubuntu: sudo apt install python3-venv")


def pip_install(extras: list[str], *options: str) -> None:
    project = f".[{','.join(extras)}]" if extras else "."
    pip = [str(PYTHON), "-I", "-m", "pip", "install", "--disable-pip-version-check", *options]
    if subprocess.call([*pip, "--editable", project], cwd=ROOT, close_fds=False):
        sys.exit("The install failed: see pip's message above. Check the network and try again.")


def hand_over(*arguments: str) -> int:
    """Run the environment's Python in our place, so that Ctrl-C is its to deal with."""
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    command = [str(PYTHON), *arguments]
    if sys.platform != "win32":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows cannot replace a process, so we wait.
    return subprocess.call(command)


def say(step: str) -> None:
    print(f"==> {step}", flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command to try again.")
    except OSError as error:
        sys.exit(f"{error}\nClose anything that uses {VENV}, and check that you can write there.")
