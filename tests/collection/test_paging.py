from collection.core import pages, rest
from collection.core.models import AuditEvent


def test_a_long_list_stops_counting_and_still_gives_every_row(world, monkeypatch):
    monkeypatch.setattr(rest, "COUNTED", 4)
    client, address, answers = world.rest(world.manager), "/api/v1/audit-events/?page_size=2", []
    wanted = list(AuditEvent.objects.values_list("pk", flat=True))
    while address:
        answers.append(client.get(address).json())
        address = answers[-1]["next"]
    assert [row["id"] for answer in answers for row in answer["results"]] == wanted
    assert (answers[0]["count"], answers[-1]["count"]) == (None, len(wanted))


def test_a_page_says_that_there_are_more_rows_than_it_counted(rf, monkeypatch):
    monkeypatch.setattr(pages, "COUNTED", 4)
    first, last = (pages.listed(rf.get("/", {"page": page}), list(range(9)), per_page=2) for page in (1, 5))
    assert (first["total"], last["total"], list(last["rows"])) == ("6+", "9", [8])
