"""The commands of docker-compose.yml, as plain processes, on real PostgreSQL and Redis."""

import json
import os
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import redis
import yaml

from tests.support import kaldi
from tests.support.paper import ARABIC, encoded, printed_sheets, written_on
from tests.support.rest import PASSWORD, Client, first_manager
from tests.support.tools import ROOT, WARRAQ, environment, eventually, program, running, serving, warraq

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


SLOW = [
    "phase_1",
    "allocation",
    "each_fault",
    "baselines",
    "model_learns",
    "another_site_can",
    "more_queries",
    "writers_are",
    "presets",
]


def command_of(service):
    """On loopback, where a container listens to all."""
    name, *arguments = SERVICES[service]["command"]
    assert name == "warraq"
    return [*WARRAQ, *(argument.replace("0.0.0.0", "127.0.0.1") for argument in arguments)]


def test_the_whole_road_over_rest(database_url, redis_url, tmp_path):
    env = environment(tmp_path / "data", DATABASE_URL=database_url, REDIS_URL=redis_url)
    with serving(command_of("web"), env=env) as (address, _):
        first_manager(env)
        manager = Client(address, "manager")
        site = manager.post("sites/", name="Here")
        coordinator, reviewer = manager.staff("coordinator", site=site["id"]), manager.staff("reviewer")
        campaign = manager.post("campaigns/", name="News", slug="news", lines_per_page=2)
        manager.consent_form(campaign)
        text = {"file": ("text.txt", ARABIC.replace("\n", " ").encode("utf-16"))}
        assert manager.http.post("documents/", data={"campaign": campaign["id"]}, files=text).json()["page_count"] == 3
        prompts = [page["lines"] for page in manager.all("prompt-pages/")]

        invitation = site["invitation_url"].split("/")[-2]
        scribe = Client(address).post("scribes/join/", invitation=invitation, name="Test scribe", password=PASSWORD)
        kit = coordinator.assign(campaign, scribe, speed="fast")
        pdf = Client(address, scribe["subject_id"]).http.get(f"kits/{kit['id']}/pdf/").content
        scans = [
            written_on(sheet, lines, 200, 2) for sheet, lines in zip(printed_sheets(pdf, 200), prompts, strict=True)
        ]

        # The broker loses this upload's message before any worker has started, so only the scheduler can save it.
        upload = coordinator.send({"two.pdf": encoded(scans[:2], "PDF"), "cut.jpg": encoded(scans[0], "JPEG")[:999]})
        broker = redis.Redis.from_url(redis_url)
        assert broker.llen("warraq") == 2
        broker.flushall()
        with running(command_of("worker"), env=env), running(command_of("slow-worker"), env=env):
            with running(command_of("scheduler"), env=env):
                assert [file["state"] for file in coordinator.finished(upload)["files"]] == ["split", "refused"]
            coordinator.finished(coordinator.send({"no-code.png": encoded(scans[2][210:1500], "PNG")}))
            (stray,) = coordinator.all("captures/", state="unmatched")
            coordinator.post(f"captures/{stray['id']}/attach/", assignment=coordinator.all("assignments/")[2]["id"])
            first, second, third = eventually(
                lambda: len(ready := reviewer.all("captures/", state="ready")) == 3 and ready
            )

            version = reviewer.get(f"versions/{reviewer.all('versions/', capture=first['id'])[0]['id']}/")
            assert [len(line["words"]) for line in version["page"]["regions"][0]["lines"]] == [5, 5]
            decision = {"capture": first["id"], "outcome": "accept"}
            with ThreadPoolExecutor(4) as pool:
                statuses = pool.map(lambda _: reviewer.http.post("reviews/", json=decision).status_code, range(4))
            assert sorted(statuses) == [201, 409, 409, 409]
            reviewer.post("reviews/", capture=second["id"], outcome="rescan", reason="Too faint.")
            reviewer.post("reviews/", capture=third["id"], outcome="accept")
            pages = kaldi.read_release(manager.release(campaign, tmp_path))
            assert manager.all("jobs/", state="failed") == []
    assert [(page["conditions"], page["lines"]) for page in pages.values()] == [
        ("IUF", prompts[0]),
        ("IUF", prompts[2]),
    ]
    assert warraq("export", "--out", tmp_path / "out", env=env).returncode == 0
    assert kaldi.read_release(tmp_path / "out") == pages
    assert not (tmp_path / "data/warraq.sqlite3").exists()


def test_the_services_and_the_access_rules_hold_on_postgresql(database_url):
    tests = [
        "tests/collection",
        "tests/annotation",
        "tests/warraq/test_access.py",
        "-k",
        " and not ".join(["test", *SLOW]),
    ]
    env = os.environ | {"WARRAQ_TEST_DATABASE_URL": database_url}
    done = subprocess.run([WARRAQ[0], "-m", "pytest", "-q", *tests], cwd=ROOT, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:]


def test_the_compose_file_is_valid_and_has_no_default_password_or_open_port():
    command = [program("docker-compose"), "--env-file", os.devnull, "config", "--format", "json"]
    env = {"PATH": os.environ["PATH"]}
    assert "POSTGRES_PASSWORD" in subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True).stderr
    services = json.loads(subprocess.check_output(command, cwd=ROOT, env=env | {"POSTGRES_PASSWORD": "x"}))["services"]
    assert services.keys() == {"web", "worker", "slow-worker", "scheduler", "database", "broker"}
    assert [(name, port["host_ip"]) for name in services for port in services[name].get("ports", [])] == [
        ("web", "127.0.0.1")
    ]


def test_check_deploy_is_clean_under_the_compose_settings(tmp_path):
    done = warraq(
        "manage",
        "check",
        "--deploy",
        "--fail-level",
        "WARNING",
        env=environment(tmp_path, WARRAQ_URL="https://corpus.example.org"),
    )
    assert done.returncode == 0, done.stderr


def test_coordinators_who_assign_at_once_give_no_place_twice(database_url, tmp_path):
    env = environment(tmp_path, DATABASE_URL=database_url)
    with serving([*WARRAQ, "serve", "--workers", 0], env=env) as (address, _):
        first_manager(env)
        manager = Client(address, "manager")
        site, campaign = (
            manager.post("sites/", name="Here"),
            manager.post("campaigns/", name="N", slug="n", lines_per_page=1, scribes_per_page=2),
        )
        manager.consent_form(campaign)
        manager.post("documents/", campaign=campaign["id"], text=ARABIC)
        scribes = [manager.post("scribes/", site=site["id"], name=f"Scribe {n}") for n in range(8)]
        with ThreadPoolExecutor(8) as pool:
            for scribe in scribes:
                pool.submit(manager.assign, campaign, scribe, pages=2)
        assert Counter(Counter(row["prompt_page"] for row in manager.all("assignments/")).values()) == {2: 6}
