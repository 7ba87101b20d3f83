"""Driving the pages as a person does."""

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]


def follow(page, *links):
    for link in links:
        page.get_by_role("link", name=link, exact=True).first.click()


def send(page, button, fields):
    for label, value in fields.items():
        field = page.get_by_label(label, exact=True)
        field.select_option(label=value) if field.evaluate("field => field.options !== undefined") else field.fill(
            value
        )
    page.get_by_role("button", name=button, exact=True).first.click()


def downloaded(page, link):
    with page.expect_download() as download:
        follow(page, link)
    return download.value.path()
