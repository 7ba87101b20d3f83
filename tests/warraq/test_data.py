"""Backups, old collections, object storage, and faults."""

import errno
import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path
from zipfile import ZipFile

import httpx
import msgspec
import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from collection.core.models import Job
from collection.intake.services import receive
from tests.support import kaldi, servers
from tests.support.faults import flow, persistently
from tests.support.paper import ENGLISH, encoded
from tests.support.rest import PASSWORD, Client, first_manager, post_sheet
from tests.support.tools import ROOT, WARRAQ, environment, eventually, free_port, running, serving, warraq

STORED = ROOT / "tests" / "stored"


def contents(path):
    with tarfile.open(path) as tar:
        rows = [
            sorted(
                msgspec.json.encode(msgspec.json.decode(row), order="sorted") for row in tar.extractfile("rows.jsonl")
            )
        ]
        return rows, sorted(tar.getnames())


def test_a_backup_moves_every_row_and_file_to_postgresql_and_erasure_outlasts_it(demo, database_url, tmp_path):
    other = environment(tmp_path / "other", DATABASE_URL=database_url)
    assert warraq("backup", tmp_path / "a.tar", env=demo).returncode == 0
    assert "holds a collection already" in warraq("restore", tmp_path / "a.tar", env=demo).stderr
    for command in (("restore", tmp_path / "a.tar"), ("backup", tmp_path / "b.tar"), ("verify",)):
        assert (done := warraq(*command, env=other)).returncode == 0, done.stderr
    assert contents(tmp_path / "a.tar") == contents(tmp_path / "b.tar")
    with serving([*WARRAQ, "serve", "--workers", 1], env=other) as (address, _):
        manager = Client(address, "manager", "warraq-demo")
        manager.post("scribes/1/erase/", subject_id="S0001")
        assert warraq("backup", tmp_path / "live.tar", env=other).returncode == 0
    third = environment(tmp_path / "third")
    restored = warraq("restore", tmp_path / "a.tar", "--erasures", tmp_path / "other/erasures.txt", env=third)
    script = "print(Scribe.objects.get(pk=1).identity.name or '-', Release.objects.get(number=1).state)"
    assert (
        "erased again: 1" in restored.stdout
        and warraq("manage", "shell", "-v0", "-c", script, env=third).stdout == "- withdrawn\n"
    )


def test_verify_finds_missing_changed_and_orphaned_files(demo, tmp_path):
    missing, changed, *_ = sorted((tmp_path / "data/files").glob("*/*"))
    missing.rename(orphan := missing.with_name("stray.part"))
    os.utime(orphan, (0, 0))
    changed.write_bytes(b"x")
    done = warraq("verify", env=demo)
    assert done.returncode == 1 and sorted(row.split(":")[0] for row in done.stdout.splitlines()[:-1]) == [
        "changed",
        "missing",
        "orphaned",
    ]
    assert "missing or changed" in warraq("backup", tmp_path / "a.tar", env=demo).stderr and not list(
        tmp_path.glob("a.tar*")
    )


@pytest.mark.parametrize("stored", sorted(STORED.iterdir()), ids=lambda path: path.name)
def test_a_collection_of_each_released_version_opens_whole(stored, tmp_path):
    with tarfile.open(stored) as tar:
        tar.extractall(tmp_path / "data", filter="data")
    env = environment(tmp_path / "data")
    with serving([*WARRAQ, "serve", "--workers", 1], env=env) as (address, _):
        warraq(
            "manage",
            "shell",
            "-c",
            f"u = User.objects.get(username='manager'); u.set_password('{PASSWORD}'); u.save()",
            env=env,
        )
        manager = Client(address, "manager")
        eventually(lambda: {own["state"] for own in manager.all("jobs/")} == {"done"})
        assert [own["state"] for own in manager.all("captures/")] == ["accepted", "ready"]
        assert len(manager.all("sentences/")) == 3 and manager.all("samples/", campaign=1, word="الوراق")
        assert manager.post("captures/1/draft/", operation={"op": "realign", "line": "z1"})["step"] == 1
        pages = [kaldi.read_release(manager.unzipped(own, tmp_path)) for own in manager.all("releases/")]
        assert pages[0] == pages[1] and pages[0]["news-0001_1_S0001"]["lines"][0] == "جلس الوراق في دكانه ينسخ"
    assert warraq("verify", env=env).returncode == 0


def test_a_worker_needs_no_disk_in_common_with_the_site(database_url, redis_url, tmp_path):
    port = free_port()
    keys = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_ACCESS_KEY_ID": "a",
        "AWS_SECRET_ACCESS_KEY": "b",
        "AWS_DEFAULT_REGION": "us-east-1",
    }
    common = {
        "DATABASE_URL": database_url,
        "REDIS_URL": redis_url,
        "WARRAQ_S3_BUCKET": "pages",
        "NO_PROXY": "127.0.0.1",
        "AWS_EC2_METADATA_DISABLED": "true",
        **keys,
    }
    web, worker = (environment(tmp_path / name, **common) for name in ("web", "worker"))
    with (
        running([sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", port], **servers.QUIET),
        serving([*WARRAQ, "serve"], env=web) as (address, _),
        running([*WARRAQ, "worker"], env=worker),
    ):
        persistently(lambda: httpx.put(f"http://127.0.0.1:{port}/pages", trust_env=False))
        first_manager(web)
        manager = Client(address, "manager")
        manager.post("scribes/", site=manager.post("sites/", name="Here")["id"], name="Test scribe")
        manager.post("reviews/", capture=post_sheet(manager, ENGLISH), outcome="accept")
        (page,) = kaldi.read_release(manager.release({"id": 1}, tmp_path)).values()
        assert page["lines"] == ENGLISH.split("\n") and warraq("verify", env=worker).returncode == 0
    assert not list(tmp_path.glob("w*/files"))


@pytest.mark.parametrize("celery", [True, False], ids=["celery", "one command"])
def test_every_page_arrives_and_earns_once_while_processes_are_killed(tmp_path, celery):
    found = flow(tmp_path, 10, celery=celery)
    assert (found["assignments"], found["ledger"], list(found["jobs"])) == ({"accepted": 10}, {"earning": 10}, ["done"])
    assert found["captures"]["accepted"] == 10 and found["captures"].keys() <= {"accepted", "repeat"}


def test_a_full_disk_acknowledges_nothing_and_fails_no_job(world, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    first, second = (ContentFile(encoded(world.written(own), "JPEG"), "a.jpg") for own in world.assign())
    upload = receive(world.coordinator, [first])
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(OSError, match="No space"):
            receive(world.coordinator, [second])
        for _ in range(5):
            Job.objects.update(due=timezone.now())
            world.work()
    Job.objects.update(due=timezone.now())
    world.work()
    assert upload.files.get().captures.get().state == "ready" and set(Job.objects.values_list("state", flat=True)) == {
        "done"
    }


def test_schemathesis_finds_no_server_error_and_no_breach_of_the_schema(demo, tmp_path):
    with serving([*WARRAQ, "serve", "--workers", 0], env=demo, **servers.QUIET) as (address, _):
        bearer = Client(address, "manager", "warraq-demo").http.headers["Authorization"]
        checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
        options = f"--checks {checks} --phases examples,fuzzing --seed 1 --no-color --no-shrink".split()
        options += ["--max-examples", os.environ.get("EXAMPLES", "4")]
        options += ["--exclude-path-regex", "/tokens?/|/(accounts|transfers)/.id", "--suppress-health-check", "all"]
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{address}/api/v1/schema/",
            "-H",
            f"Authorization: {bearer}",
            *options,
        ]
        done = subprocess.run(
            command, capture_output=True, text=True, cwd=tmp_path, env=demo | {"NO_PROXY": "127.0.0.1"}
        )
    assert done.returncode == 0, re.sub("(?s)=+ WARNINGS.*?SUMMARY", "", done.stdout)[-9000:]


def test_the_client_script_of_the_docs_runs_the_whole_road(tmp_path):
    env = environment(tmp_path / "data", WARRAQ_PASSWORD=PASSWORD, NO_PROXY="127.0.0.1")
    with serving([*WARRAQ, "serve", "--workers", 1], env=env) as (address, _):
        first_manager(env)
        subprocess.run(
            [sys.executable, ROOT / "docs/road.py", address, "manager"], cwd=tmp_path, env=env, check=True, timeout=120
        )
    ZipFile(tmp_path / "release.zip").extractall(tmp_path)
    assert [len(page["lines"]) for page in kaldi.read_release(tmp_path / "example-r1").values()] == [2]
