"""An installed copy works away from the checkout, with its templates, static files, fonts, models and translations."""

import subprocess
import sys

import httpx
import pytest

from tests.support.tools import ROOT, environment, program, serving


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_the_demo(tmp_path, source):
    uv, venv = program("uv"), tmp_path / "venv"

    def run(*command):
        return subprocess.run(list(map(str, command)), cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout

    if source == "wheel":
        run(uv, "build", "-q", "--out-dir", tmp_path)
        package = next(tmp_path.glob("*.whl"))
    else:
        program("git")
        package = f"git+{ROOT.as_uri()}"
    (tmp_path / "locked.txt").write_bytes(
        run(uv, "export", "-q", "--frozen", "--no-dev", "--no-emit-project", "--no-hashes")
    )
    run(uv, "venv", "-q", "--python", sys.executable, venv)
    run(uv, "pip", "install", "-q", "--python", venv, "--constraint", tmp_path / "locked.txt", package)

    with serving([venv / "bin/warraq", "demo"], env=environment(tmp_path / "data"), cwd=tmp_path) as (address, _):
        site = httpx.Client(base_url=address, trust_env=False)
        assert "جرّب العرض" in site.get("/login/", headers={"Accept-Language": "ar"}).text
        for path in ("warraq.css", "review.js", "fonts/NotoNaskhArabic-Regular.ttf"):
            assert site.get(f"/static/{path}").status_code == 200
        token = site.post("/api/v1/token/", json={"username": "manager", "password": "warraq-demo"}).json()["token"]
        (release,) = site.get("/api/v1/releases/", headers={"Authorization": f"Bearer {token}"}).json()["results"]
        assert release["state"] == "ready"
