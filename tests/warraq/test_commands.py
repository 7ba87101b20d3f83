import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from handwriting.formats.inkml import inkml_bytes
from handwriting.formats.truth import read_truth
from handwriting.formats.writing import bounds
from handwriting.ink.files import load_ink
from handwriting.simulate.sheet import simulated_ink
from handwriting.simulate.wear import scanned
from handwriting.text.prompts import prompt_from_text
from tests.support import kaldi
from tests.support.awkward import files_of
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


@pytest.mark.skipif(sys.platform != "linux", reason="the crash is planted in this process")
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


def test_segment_gives_the_same_lines_for_one_page_in_each_format(tmp_path):
    for name, data in (files := files_of(simulated(ARABIC)[0])).items():
        (tmp_path / name).write_bytes(data)
        (tmp_path / name).with_suffix(".txt").write_text(ARABIC)
    assert warraq("segment", tmp_path, "--out", tmp_path / "out").returncode == 0
    pages = [read_truth(path.read_bytes())[0] for path in (tmp_path / "out").iterdir()]
    assert [[page.text_of(line) for line in page.lines] for page in pages] == [ARABIC.split("\n")] * len(files)
    boxes = np.array([[bounds(line.outline) for line in page.lines] for page in pages])
    assert np.abs(boxes - np.median(boxes, axis=0)).max() <= 8  # pixels, about a millimetre


def test_convert_goes_between_the_formats_of_truth_and_those_of_ink(tmp_path):
    ink = simulated_ink(prompt_from_text(ENGLISH), seed=2)
    (tmp_path / "pen.inkml").write_bytes(inkml_bytes(ink))
    (tmp_path / "scan.png").write_bytes(encoded(simulated(ENGLISH)[0], "PNG"))
    (tmp_path / "scan.txt").write_text(ENGLISH)
    assert cli.main(["segment", str(tmp_path / "scan.png"), "--out", str(tmp_path)]) == 0
    for source, target in (("pen.inkml", "pen.unp"), ("scan.madcat.xml", "a.alto.xml"), ("a.alto.xml", "a.txt")):
        assert cli.main(["convert", str(tmp_path / source), str(tmp_path / target)]) == 0
    assert len(load_ink(tmp_path / "pen.unp").strokes) == len(ink.strokes)
    assert (tmp_path / "a.txt").read_text() == ENGLISH + "\n"


def test_recognise_reads_a_page_and_score_counts_a_missing_one_as_wrong(tmp_path, capsys):
    for name in ("read", "lost"):
        (tmp_path / f"{name}.txt").write_text(ENGLISH, "utf-16")
    (tmp_path / "read.png").write_bytes(encoded(simulated(ENGLISH)[0], "PNG"))
    (found := tmp_path.with_name("found")).mkdir(exist_ok=True)
    assert cli.main(["recognise", str(tmp_path / "read.png"), "--out", str(found)]) == 0
    assert cli.main(["score", str(tmp_path), str(found), "--json", "--post-edit"]) == 1
    pages = json.loads(capsys.readouterr().out)["page"]
    assert pages["lost"] == {"CER": 100, "WER": 100, "HTER": 100} and pages["read"]["CER"] < 50
