import re
import time

import pyotp

from collection.core import accounts
from collection.core.models import Site
from tests.support.world import PASSWORD, fresh


def token(client, username="manager", password=PASSWORD, **more):
    return client.post("/api/v1/token/", {"username": username, "password": password, **more})


def test_guesses_are_limited_across_the_page_and_rest_whether_or_not_the_account_exists(world, client):
    for name in ("manager", "nobody"):
        for _ in range(5):
            assert "is wrong" in client.post("/login/", {"username": name.upper(), "password": "x"}).text
            assert token(client, name, "x").status_code == 401
        assert token(client, name).status_code == 429
    assert token(client, str(world.reviewer)).status_code == 201


def test_a_second_factor_is_needed_everywhere_and_each_code_works_once(world, client):
    client.force_login(world.reviewer)
    codes = pyotp.TOTP(client.get("/account/second-factor/").context["secret"])
    client.post("/account/second-factor/", {"code": codes.now()})
    client.logout()
    name, following = str(world.reviewer), codes.at(time.time() + 30)
    assert client.post("/login/", {"username": name, "password": PASSWORD}).status_code == 200
    assert token(client, name).json()["code"] == "code_needed"
    assert [token(client, name, code=following).status_code for _ in range(2)] == [201, 401]
    accounts.update_account(world.manager, world.reviewer, drop_second_factor=True)
    assert token(client, name).status_code == 201


def test_signing_in_leads_only_within_the_site(world, client):
    for following, reached in (("/kits/", "/kits/"), ("//example.org/", "/"), ("logout", "/")):
        assert client.post("/login/", {"username": "manager", "password": PASSWORD, "next": following}).url == reached


def test_a_link_by_e_mail_sets_a_new_password_once(world, client, settings, mailoutbox):
    assert "sends no e-mail" in client.get("/forgotten/").text
    settings.EMAIL_URL, settings.PUBLIC_URL = "smtp://localhost", "https://example.org"
    scribe = world.new_scribe(contact="scribe@example.org")
    answers = [client.post("/forgotten/", {"username": name}).url for name in (str(scribe), "nobody", "manager")]
    world.work()
    (mail,) = mailoutbox
    link = re.search(r"https://example.org(\S+)", mail.body)[1]
    assert len(set(answers)) == 1 and [
        client.post(link, {"password": "another-reed"}).status_code for _ in range(2)
    ] == [302, 403]
    assert fresh(scribe.account).check_password("another-reed")


def test_an_idempotency_key_replays_the_first_answer(world):
    rest = world.rest(world.manager)

    def post(name):
        return rest.post("/api/v1/sites/", {"name": name}, headers={"Idempotency-Key": "one"})

    assert post("").status_code == 400
    first, again, other = post("New"), post("New"), post("Other")
    assert (again.status_code, again.json(), again["Idempotent-Replayed"]) == (201, first.json(), "true")
    assert other.status_code == 400 and Site.objects.count() == 3


def test_a_token_can_be_revoked_from_the_page(world, client):
    client.force_login(world.reviewer)
    bearer = {"Authorization": f"Bearer {client.post('/account/', {'token': 'new'}).context['secret']}"}
    assert client.get("/api/v1/accounts/me/", headers=bearer).status_code == 200
    client.post(f"/tokens/{world.reviewer.tokens.get().pk}/revoke/")
    assert client.get("/api/v1/accounts/me/", headers=bearer).status_code == 401
