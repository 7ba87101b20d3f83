"""Take the docs' pictures of the demo, whose handwriting is simulated: python -m tools.take_pictures"""

import tempfile

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support.browser import QUIET
from tests.support.tools import ROOT, WARRAQ, environment, program, serving

SCREENS = {
    "editor": ("annotator", "en", "/pages/1/edit/"),
    "progress": ("manager", "en", "/campaigns/1/"),
    "review": ("reviewer", "ar", "/pages/2/"),
}

with (
    tempfile.TemporaryDirectory() as folder,
    serving([*WARRAQ, "demo"], env=environment(folder)) as (address, _),
    sync_playwright() as playwright,
):
    browser = playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)
    for name, (account, language, path) in SCREENS.items():
        page = browser.new_page(base_url=address, locale=language, viewport={"width": 1400, "height": 820})
        page.goto("/login/")
        page.click(f'button[value="{account}"]')
        page.goto(path, wait_until="networkidle")
        page.screenshot(path=(picture := ROOT / "docs" / "pictures" / f"{name}.png"))
        Image.open(picture).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(picture, optimize=True)
