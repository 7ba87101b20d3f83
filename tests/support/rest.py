"""A REST client that takes the road as a user's script would."""

import io
import zipfile
from datetime import date, timedelta

import httpx

from tests.support.tools import eventually, warraq

PASSWORD = "reed-and-ink"


def first_manager(env):
    env = env | {"DJANGO_SUPERUSER_PASSWORD": PASSWORD}
    made = warraq("manage", "createsuperuser", "--noinput", "--username", "manager", env=env)
    assert made.returncode == 0, made.stderr


class Client:
    def __init__(self, address, username=None):
        self.address = address
        self.http = httpx.Client(base_url=f"{address}/api/v1/", timeout=60, trust_env=False)
        if username:
            token = self.post("token/", username=username, password=PASSWORD)["token"]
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

    def assign(self, campaign, scribe, **values):
        due = (date.today() + timedelta(days=9)).isoformat()
        return self.post("kits/", campaign=campaign["id"], scribe=scribe["id"], due=due, **values)

    def send(self, files):
        return self.http.post("uploads/", files=[("files", file) for file in files.items()]).raise_for_status().json()

    def finished(self, upload):
        return eventually(lambda: not (receipt := self.get(f"uploads/{upload['id']}/"))["busy"] and receipt)

    def release(self, campaign, folder):
        release = self.post("releases/", campaign=campaign["id"])
        eventually(lambda: self.get(f"releases/{release['id']}/")["state"] == "ready")
        archive = self.http.get(f"releases/{release['id']}/download/").raise_for_status()
        zipfile.ZipFile(io.BytesIO(archive.content)).extractall(folder)
        return folder / release["name"]
