import pytest
from django.core.exceptions import ValidationError

from collection.core import accounts
from collection.core.errors import Refused
from collection.core.models import ApiToken, AuditEvent, User
from collection.scribes import services as scribes
from tests.support.world import PASSWORD

FIRST = {"username": "first", "password": PASSWORD}


def test_the_first_visit_makes_a_manager_and_only_the_first(db, client):
    assert client.get("/", follow=True).redirect_chain[-1][0] == "/setup/"
    client.post("/setup/", FIRST)
    client.post("/setup/", {**FIRST, "username": "second"})
    assert list(User.objects.values_list("username", "role")) == [("first", "manager")]


def test_from_afar_the_first_account_needs_the_printed_key(db, client, settings):
    assert client.post("/setup/", FIRST, REMOTE_ADDR="192.0.2.7").status_code == 403
    settings.PUBLIC_URL = "https://corpus.example.org"  # behind a proxy, every request seems to come from this machine
    assert client.post("/setup/", FIRST).status_code == 403
    assert client.post(f"/setup/?key={accounts.setup_key()}", FIRST).status_code == 302


@pytest.mark.parametrize(
    "values",
    [
        {"role": "coordinator"},
        {"role": "scribe"},
        {"username": "MANAGER"},
        {"username": "s0042"},
        {"password": "12345678"},
    ],
)
def test_an_account_that_would_be_unsafe_is_refused(world, values):
    with pytest.raises((Refused, ValidationError)):
        accounts.create_account(world.manager, **{**FIRST, "role": "reviewer", **values})


def test_a_manager_cannot_lock_themselves_out(world):
    with pytest.raises(Refused, match="your own"):
        accounts.update_account(world.manager, world.manager, is_active=False)


@pytest.mark.parametrize("change", [{"is_active": False}, {"password": "another-reed"}])
def test_a_token_stops_working_with_its_account_or_password(world, change):
    rest = world.rest(world.reviewer)
    assert rest.get("/api/v1/accounts/me/").json()["role"] == "reviewer"
    assert world.rest(world.manager).patch(f"/api/v1/accounts/{world.reviewer.pk}/", change, "json").status_code == 200
    assert rest.get("/api/v1/accounts/me/").status_code == 401


def test_a_token_is_stored_hashed_and_can_be_revoked(world, client):
    token = client.post("/api/v1/token/", {"username": str(world.scribe).lower(), "password": PASSWORD}).json()["token"]
    assert token not in str(list(ApiToken.objects.values()))
    assert client.delete("/api/v1/token/", headers={"Authorization": f"Bearer {token}"}).status_code == 204
    assert not ApiToken.objects.exists()


def test_a_replaced_invitation_no_longer_registers_anyone(world, client):
    old = world.site.invitation
    new = accounts.renew_invitation(world.coordinator, world.site).invitation
    form = {"name": "Test scribe", "password": PASSWORD}
    assert client.post(f"/join/{old}/", form).status_code == 404
    assert client.post(f"/join/{new}/", form).status_code == 302
    assert world.site.scribes.count() == 2


def test_the_audit_trail_says_who_did_what_and_holds_nothing_personal(world):
    scribe = scribes.register(world.coordinator, site=world.site, name="Private name", contact="0123 private")
    scribes.update(world.coordinator, scribe, origin="Private place")
    events = AuditEvent.objects.filter(subject_type="scribe", subject_id=scribe.pk)
    assert [(e.actor, e.action) for e in events] == [
        (world.coordinator, f"scribe.{a}") for a in ("changed", "registered")
    ]
    assert "rivate" not in str([*AuditEvent.objects.values(), *User.objects.values("username")])
