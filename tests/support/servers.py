"""PostgreSQL and Redis on loopback, which can be killed and started again."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress

import psycopg2

from tests.support.tools import eventually, free_port, program

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Process:
    """With all its children."""

    def __init__(self, command, **options):
        self.command, self.options = list(map(str, command)), options
        self.start()

    def start(self):
        self.process = subprocess.Popen(self.command, start_new_session=True, **self.options)

    def kill(self, number=signal.SIGKILL):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)
        self.process.wait()

    def restart(self, number=signal.SIGKILL):
        self.kill(number)
        self.start()


@contextmanager
def postgres():
    """Its address, and its process. SIGQUIT stops that as a crash would."""
    initdb, server, port = program("initdb"), program("postgres"), free_port()
    owner = {"user": "postgres"} if os.geteuid() == 0 else {}  # it will not run as root
    url = f"postgres://warraq@127.0.0.1:{port}/postgres"

    def accepting():
        with suppress(psycopg2.OperationalError):
            psycopg2.connect(url).close()
            return True

    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, **owner)
        options = {"cwd": folder, **QUIET, **owner}
        subprocess.run(
            [initdb, "-D", folder, "-U", "warraq", "-A", "trust", "-E", "UTF8", "--no-sync"], check=True, **options
        )
        process = Process([server, "-D", folder, "-p", port, "-h", "127.0.0.1", "-k", folder], **options)
        try:
            eventually(accepting)
            yield url, process
        finally:
            process.kill(signal.SIGQUIT)


@contextmanager
def redis():
    port = free_port()
    process = Process(
        [program("redis-server"), "--port", port, "--bind", "127.0.0.1", "--save", ""],
        cwd=tempfile.gettempdir(),
        **QUIET,
    )
    try:
        yield f"redis://127.0.0.1:{port}/0", process
    finally:
        process.kill()
