"""Upload a folder's scans, ink and zips. A cut link is waited out, and what the server has already is not sent again.

The account is taken from WARRAQ_TOKEN, or else from --user and WARRAQ_PASSWORD. What is missing is asked for.
"""

import hashlib
import os
import sys
import time
from argparse import ArgumentParser, Namespace
from base64 import b64encode
from getpass import getpass
from pathlib import Path
from typing import Any

import httpx
from tqdm import tqdm

from handwriting.archives import is_clutter
from handwriting.ink import files as inks
from handwriting.scans.files import SUFFIXES
from warraq.cli import CommandError, naming

PIECES = (256_000, 16_000_000)  # bytes: a piece grows while the link is quick, and shrinks when it fails
QUICK = 3.0  # seconds for a piece
LONGEST_WAIT = 60  # seconds between tries
_TUS = {"Tus-Resumable": "1.0.0"}


class _Refusal(Exception):
    pass


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--server", required=True, metavar="URL")
    parser.add_argument("--user", default=os.environ.get("WARRAQ_USER"))
    parser.add_argument("--patience", type=float, default=12, metavar="HOURS", help="to wait for a link that is down")


def run(args: Namespace) -> int:
    wanted = {*SUFFIXES, *inks.SUFFIXES, ".zip"}
    found = [
        path
        for path in sorted(args.folder.rglob("*"))
        if path.is_file() and not is_clutter(path.relative_to(args.folder).as_posix())
    ]
    paths = [path for path in found if path.suffix.lower() in wanted]
    if not paths:
        raise CommandError(f"{args.folder}: this is no folder that holds scans, ink or zips.")
    server, sent, problems = _Server(args.server, args.user, args.patience * 3600), 0, []
    with tqdm(
        total=sum(path.stat().st_size for path in paths), unit="B", unit_scale=True, delay=1, disable=None
    ) as bar:
        for path in paths:
            try:
                with naming(path):
                    sent += server.push(path, path.relative_to(args.folder).as_posix(), bar)
            except (_Refusal, CommandError) as error:
                if server.lost:
                    raise
                problems.append(f"{path}: {error}" if isinstance(error, _Refusal) else str(error))
    print(
        f"Sent: {sent}. Already there: {len(paths) - sent - len(problems)}. "
        f"Not scans or ink: {len(found) - len(paths)}."
    )
    if server.upload:
        print(f"The receipt is at {args.server.rstrip('/')}/uploads/{server.upload}/")
    server.sign_out()
    print(*problems, sep="\n", end="\n" * bool(problems), file=sys.stderr)
    return 1 if problems else 0


class _Server:
    def __init__(self, address: str, user: str | None, patience: float) -> None:
        self.upload, self.lost, self._piece, self._patience = 0, False, PIECES[0], 0.0
        token = os.environ.get("WARRAQ_TOKEN")
        self._own_token = not token
        try:
            self._http = httpx.Client(base_url=f"{address.rstrip('/')}/api/v1/", timeout=120)
            if not token:
                login = {
                    "username": user or input("Username: "),
                    "password": os.environ.get("WARRAQ_PASSWORD") or getpass(),
                }
                token = self._call("POST", "token/", json=login).json()["token"]
            self._http.headers["Authorization"] = f"Bearer {token}"
            self._call("GET", "accounts/me/")
        except (_Refusal, httpx.InvalidURL, ValueError) as error:
            raise CommandError(f"{address}: {error}") from error
        except EOFError as error:
            raise CommandError("set WARRAQ_TOKEN, or give --user and set WARRAQ_PASSWORD.") from error
        self._patience = patience  # only now, so that a mistyped address fails at once

    def push(self, path: Path, name: str, bar: Any) -> bool:
        """Whether it had to be sent."""
        with path.open("rb") as file:
            digest, size, start = hashlib.file_digest(file, "sha256").hexdigest(), file.tell(), bar.n
            if not (known := self._known(digest)):
                self.upload = self.upload or self._call("POST", "uploads/open/").json()["id"]
                given = {"filename": name, "upload": str(self.upload), "fingerprint": digest}
                metadata = ",".join(
                    f"{key} {b64encode(value.encode(errors='replace')).decode()}" for key, value in given.items()
                )
                state = self._call(
                    "POST", "transfers/", headers=_TUS | {"Upload-Length": str(size), "Upload-Metadata": metadata}
                )
                address = f"transfers/{state.headers['Location'].split('/')[-2]}/"
                while (offset := int(state.headers["Upload-Offset"])) < size:
                    bar.update(start + offset - bar.n)
                    file.seek(offset)
                    state = self._send(address, offset, file.read(self._piece))
            bar.update(start + size - bar.n)
        row = known or self._known(digest)
        if row and row["state"] == "refused":
            raise _Refusal(row["reason"])
        return not known

    def sign_out(self) -> None:
        if self._own_token:
            self._call("DELETE", "token/")

    def _known(self, digest: str) -> dict[str, Any] | None:
        return next(iter(self._call("GET", "uploaded-files/", params={"sha256": digest}).json()["results"]), None)

    def _send(self, address: str, offset: int, piece: bytes) -> httpx.Response:
        if not piece:
            raise _Refusal("it changed while it was being sent.")
        headers = _TUS | {"Upload-Offset": str(offset), "Content-Type": "application/offset+octet-stream"}
        start = time.monotonic()
        response = self._call("PATCH", address, headers=headers, content=piece)
        self._piece = (
            min(2 * self._piece, PIECES[1]) if time.monotonic() - start < QUICK else max(self._piece // 2, PIECES[0])
        )
        return response if response.is_success else self._call("HEAD", address, headers=_TUS)

    def _call(self, method: str, address: str, **options: Any) -> httpx.Response:
        give_up, wait = time.monotonic() + self._patience, 1
        while True:
            try:
                response = self._http.request(method, address, **options)
                if response.is_success or (response.status_code == 409 and method == "PATCH"):
                    return response
                trouble = f"the server answered {response.status_code}"
                if response.status_code < 500 and response.status_code != 429:
                    said = "json" in response.headers.get("Content-Type", "") and response.content
                    raise _Refusal(response.json()["message"] if said else f"{trouble}.")
            except httpx.TransportError as error:
                trouble = str(error) or type(error).__name__
            if time.monotonic() > give_up:
                self.lost = True
                raise CommandError(f"cannot reach {self._http.base_url}: {trouble}. Run this again to go on.")
            time.sleep(wait)
            wait = min(2 * wait, LONGEST_WAIT)
