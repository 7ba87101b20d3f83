import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import servers
from tests.support.browser import QUIET, send
from tests.support.rest import PASSWORD
from tests.support.tools import WARRAQ, environment, program, serving, warraq


@pytest.fixture
def database_url():
    with servers.postgres() as (url, _):
        yield url


@pytest.fixture
def redis_url():
    with servers.redis() as (url, _):
        yield url


@pytest.fixture(scope="session")
def built_demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    assert warraq("demo", "--no-serve", env=environment(folder)).returncode == 0
    return folder


@pytest.fixture
def demo(built_demo, tmp_path):
    """The environment of a copy of the demo. Ask for it before `visitor`."""
    return environment(shutil.copytree(built_demo, tmp_path / "data"))


@pytest.fixture
def visitor(tmp_path):
    """Opens the site in a browser window of its own. No page may log an error, but for a request that failed."""
    chromium, errors = program("chromium", "chromium-browser", "google-chrome"), []
    expect.set_options(timeout=30_000)
    password = "warraq-demo" if (tmp_path / "data").exists() else PASSWORD
    with (
        serving([*WARRAQ, "serve", "--workers", 1], env=environment(tmp_path / "data")) as (address, _),
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)

        def visit(path="/", username=None, language="en", **options):
            page = browser.new_context(base_url=address, locale="en", **options).new_page()
            page.on("pageerror", lambda error: errors.append(error))
            page.on(
                "console",
                lambda said: said.type == "error" and "Failed to load" not in said.text and errors.append(said.text),
            )
            page.goto(path)
            if username:
                send(page, "Sign in", {"Username": username, "Password": password})
                page.wait_for_url(lambda url: "/login/" not in url)
            if language != "en":
                page.context.add_cookies([{"name": "django_language", "value": language, "url": address}])
                page.reload()
            return page

        visit.address = address
        yield visit
    assert errors == []
