"""Programs that some tests need, and processes that they start."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

ROOT = Path(__file__).parents[2]
WARRAQ = [sys.executable, "-m", "warraq"]


def lacking(what):
    """A laptop may lack it. CI may not."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def program(*names):
    debian = map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    path = os.pathsep.join([os.environ["PATH"], *debian])
    return next(filter(None, (shutil.which(name, path=path) for name in names)), None) or lacking(names[0])


def environment(data, **more):
    ours = ("DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE")
    return {name: value for name, value in os.environ.items() if name not in ours} | {"WARRAQ_DATA": str(data), **more}


def warraq(*arguments, env=None):
    return subprocess.run([*WARRAQ, *map(str, arguments)], capture_output=True, text=True, env=env, timeout=300)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(check, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.2)
    return result


@contextmanager
def running(command, **options):
    process = subprocess.Popen(list(map(str, command)), **options)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(30)
        finally:
            process.kill()


@contextmanager
def serving(command, **options):
    """Yields the site's address, and its process."""
    port = free_port()
    address = f"http://127.0.0.1:{port}"

    def healthy():
        assert process.poll() is None, "The server stopped."
        with suppress(httpx.TransportError):
            return httpx.get(f"{address}/healthz", trust_env=False).is_success

    with running([*command, "--port", port], **options) as process:
        eventually(healthy)
        yield address, process
