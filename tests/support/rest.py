"""A REST client that takes the road as a user's script would."""

import io
import zipfile
from datetime import date, timedelta

import httpx
import numpy as np
import pypdfium2

from tests.support.paper import encoded, written_on
from tests.support.tools import eventually, warraq

PASSWORD = "reed-and-ink"


def first_manager(env):
    env = env | {"DJANGO_SUPERUSER_PASSWORD": PASSWORD}
    made = warraq("manage", "createsuperuser", "--noinput", "--username", "manager", env=env)
    assert made.returncode == 0, made.stderr


class Client:
    def __init__(self, address, username=None, password=PASSWORD):
        self.address = address
        self.http = httpx.Client(base_url=f"{address}/api/v1/", timeout=60, trust_env=False)
        if username:
            token = self.post("token/", username=username, password=password)["token"]
            self.http.headers["Authorization"] = f"Bearer {token}"

    def get(self, path, **query):
        return self.http.get(path, params=query).raise_for_status().json()

    def all(self, path, **query):
        return self.get(path, **query)["results"]

    def post(self, path, **values):
        response = self.http.post(path, json=values)
        assert response.is_success, response.text
        return response.json()

    def staff(self, role, **values):
        self.post("accounts/", username=role, password=PASSWORD, role=role, **values)
        return Client(self.address, role)

    def consent_form(self, campaign):
        return self.post(f"campaigns/{campaign['id']}/write-consent/")

    def assign(self, campaign, scribe, **values):
        form = self.all("consent-forms/", campaign=campaign["id"])[-1]
        self.post("consents/", scribe=scribe["id"], form=form["id"], uses=["research"], age=30)
        due = (date.today() + timedelta(days=9)).isoformat()
        return self.post("kits/", campaign=campaign["id"], scribe=scribe["id"], due=due, **values)

    def send(self, files):
        return self.http.post("uploads/", files=[("files", file) for file in files.items()]).raise_for_status().json()

    def finished(self, upload):
        return eventually(lambda: not (receipt := self.get(f"uploads/{upload['id']}/"))["busy"] and receipt)

    def release(self, campaign, folder):
        release = self.post("releases/", campaign=campaign["id"])
        eventually(lambda: self.get(f"releases/{release['id']}/")["state"] == "ready")
        return self.unzipped(release, folder)

    def unzipped(self, release, folder):
        archive = self.http.get(f"releases/{release['id']}/download/").raise_for_status()
        zipfile.ZipFile(io.BytesIO(archive.content)).extractall(folder)
        return folder / release["name"]


def post_sheet(manager, text, kind="text"):
    """A new campaign's one page, written and ready. Gives its capture's id."""
    campaign = manager.post("campaigns/", name="Other", slug="other", language="en")
    manager.consent_form(campaign)
    manager.post("documents/", campaign=campaign["id"], text=text.replace("\n", " "), kind=kind)
    kit = manager.assign(campaign, manager.all("scribes/")[0], kind=kind)
    with pypdfium2.PdfDocument(manager.http.get(f"kits/{kit['id']}/pdf/").content) as pdf:
        sheet = pdf[len(pdf) - 1].render(scale=200 / 72, grayscale=True).to_numpy().copy()
    ink = np.roll(written_on(np.full_like(sheet, 255), text.split("\n"), 200, 2), 250, axis=0)
    upload = manager.finished(manager.send({"a.png": encoded(np.minimum(sheet, ink), "PNG")}))
    return manager.all("captures/", upload=upload["id"])[0]["id"]
