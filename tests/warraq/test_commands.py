import multiprocessing
import os
import signal
import subprocess
from pathlib import Path

import pytest

from handwriting.simulate.wear import scanned
from tests.support import kaldi
from tests.support.handwriting import simulated
from tests.support.paper import ARABIC, ENGLISH, encoded, printed_sheets, written_on
from tests.support.rest import Client, first_manager
from tests.support.tools import WARRAQ, environment, eventually, serving, warraq
from warraq import cli
from warraq.commands import segment


def test_segment_does_every_good_page_and_names_each_bad_file(tmp_path):
    arabic, english = simulated(ARABIC)[0], simulated(ENGLISH)[0]
    files = {
        "two.TIF": encoded([arabic, english], "TIFF"),
        "two.txt": ARABIC.encode("cp1256"),
        "two-2.txt": ENGLISH.encode("utf-16"),
        "same.jpg": encoded(english, "JPEG"),
        "same.png": encoded(english, "PNG"),
        "cut.png": encoded(arabic, "PNG")[:5000],
        "empty.jpg": b"",
        "notes.docx": b"PK",
        "pen.inkml": b"<ink><trace>1 2",
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    done = warraq("segment", tmp_path, tmp_path / "absent.png", "--out", tmp_path / "out", "--overlay")
    said = {Path(row.split(": ")[0]).name: row for row in done.stderr.splitlines() if row.startswith(str(tmp_path))}
    causes = {
        "same.png": "Rename",
        "cut.png": "cut short",
        "empty.jpg": "empty",
        "pen.inkml": "cut short",
        "absent.png": "No such",
    }
    assert done.returncode == 1 and said.keys() == causes.keys()
    assert all(cause in said[name] for name, cause in causes.items())
    for stem, text in {"two-1": ARABIC, "two-2": ENGLISH, "same": ""}.items():
        assert "\n".join(kaldi.read_page((tmp_path / f"out/{stem}.madcat.xml").read_bytes())[1].values()) == text
        assert (tmp_path / f"out/{stem}.overlay.png").exists()


def crash_on_b(task):
    if task.stem == "b":
        os.kill(os.getpid(), signal.SIGKILL)
    (task.out / task.stem).touch()
    return "", False


@pytest.mark.skipif(multiprocessing.get_all_start_methods()[0] != "fork", reason="the crash is planted in this process")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_page_that_crashes_its_decoder_fails_alone(tmp_path, monkeypatch, capsys):
    for stem in "abcd":
        (tmp_path / f"{stem}.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    monkeypatch.setattr(segment, "run_task", crash_on_b)
    assert cli.main(["segment", str(tmp_path), "--out", str(tmp_path / "out")]) == 1
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["a", "c", "d"]
    assert "b.png: reading this crashed" in capsys.readouterr().err


def test_the_demo_has_work_in_every_state_and_its_release_exports(tmp_path):
    env = environment(tmp_path / "data")
    for _ in range(2):
        built = warraq("demo", "--no-serve", env=env)
        assert built.returncode == 0 and "warraq-demo" in built.stdout, built.stderr
    script = "for m in Assignment, Capture: print(*sorted(set(m.objects.values_list('state', flat=True))))"
    assert warraq("manage", "shell", "-v0", "-c", script, env=env).stdout.splitlines() == [
        "accepted assigned cancelled rescan rewrite submitted",
        "accepted discarded ready repeat returned superseded unmatched",
    ]
    assert warraq("export", "--out", tmp_path / "out", env=env).returncode == 0
    assert sorted(page["split"] for page in kaldi.read_release(tmp_path / "out").values()) == ["dev", "test", "train"]
    (tmp_path / "out/data/madcat/other.madcat.xml").touch()
    assert "no part of this release" in warraq("export", "--out", tmp_path / "out", env=env).stderr
    assert (
        "one of those that have a release: demo"
        in warraq("export", "--out", tmp_path, "--campaign", "x", env=env).stderr
    )


def test_serve_replaces_a_killed_worker_and_the_demo_keeps_out_of_its_data(tmp_path):
    env = environment(tmp_path)
    with serving([*WARRAQ, "serve", "--workers", 1], env=env) as (address, server):
        first_manager(env)
        manager = Client(address, "manager")
        campaign = manager.post("campaigns/", name="News", slug="news")
        manager.consent_form(campaign)
        manager.post("documents/", campaign=campaign["id"], text=ARABIC.replace("\n", " "))
        scribe = manager.post("scribes/", site=manager.post("sites/", name="Here")["id"], name="Test scribe")
        (printed,) = printed_sheets(
            manager.http.get(f"kits/{manager.assign(campaign, scribe)['id']}/pdf/").content, 200
        )
        scans = [written_on(printed, ARABIC.split("\n"), 200, 2) for seed in range(6)]
        scans = [scanned(grey, dpi=200, seed=seed).grey for seed, grey in enumerate(scans)]
        upload = manager.send({"day.tif": encoded(scans, "TIFF", compression="tiff_lzw")})
        eventually(lambda: manager.all("captures/"))
        killed = subprocess.run(["pkill", "-9", "-P", str(server.pid), "-f", "spawn_main"])
        assert killed.returncode == 0
        manager.finished(upload)
        assert [capture["state"] for capture in manager.all("captures/")] == ["ready"] * 6
        assert len(manager.all("versions/")) == 6
    refused = warraq("demo", "--no-serve", env=env)
    assert refused.returncode == 1 and "holds a real collection" in refused.stderr


@pytest.mark.parametrize(
    ("command", "said"), [(["worker"], "REDIS_URL is not set"), (["export", "--out", "x"], "database is empty")]
)
def test_a_command_that_cannot_work_says_why(tmp_path, command, said):
    done = warraq(*command, env=environment(tmp_path))
    assert done.returncode == 1 and said in done.stderr and "Traceback" not in done.stderr
