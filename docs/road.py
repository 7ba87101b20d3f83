"""The whole road, with a simulated scribe: WARRAQ_PASSWORD=... python road.py http://127.0.0.1:8000 manager"""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx

from handwriting.formats.inkml import inkml_bytes
from handwriting.simulate.sheet import simulated_ink
from handwriting.text.prompts import prompt_from_text

api = httpx.Client(base_url=f"{sys.argv[1]}/api/v1/", timeout=60)


def post(path: str, **values: Any) -> Any:
    return api.post(path, json=values).raise_for_status().json()


def get(path: str, until: Callable[[Any], bool] = bool) -> Any:
    while not until(answer := api.get(path).raise_for_status().json()):
        time.sleep(0.5)
    return answer


api.headers["Authorization"] = (
    "Bearer " + post("token/", username=sys.argv[2], password=os.environ["WARRAQ_PASSWORD"])["token"]
)
site = post("sites/", name="Example")["id"]
campaign = post("campaigns/", name="Example", slug="example")["id"]
post("documents/", campaign=campaign, text="جلس الوراق في دكانه ينسخ كتابا قديما عن النجوم والبحار.")
form = post(f"campaigns/{campaign}/write-consent/")["id"]
scribe = post("scribes/", site=site, name="Simulated scribe", age=30)["id"]
post("consents/", scribe=scribe, form=form, uses=["research"])
kit = post("kits/", campaign=campaign, scribe=scribe)["id"]
Path("kit.pdf").write_bytes(api.get(f"kits/{kit}/pdf/").content)

# A scan of the printed sheet would need no `assignment`, since its codes name it.
assignment = get(f"assignments/?kit={kit}")["results"][0]
lines = get(f"prompt-pages/{assignment['prompt_page']}/")["lines"]
ink = inkml_bytes(simulated_ink(prompt_from_text("\n".join(lines)), seed=2))
upload = api.post("uploads/", data={"assignment": assignment["id"]}, files={"files": ("page.inkml", ink)}).json()["id"]
get(f"uploads/{upload}/", lambda receipt: not receipt["busy"])

post("reviews/", capture=post("captures/claim/", queue="review")["id"], outcome="accept")
release = post("releases/", campaign=campaign)["id"]
get(f"releases/{release}/", lambda own: own["state"] != "building")
Path("release.zip").write_bytes(api.get(f"releases/{release}/download/").content)
