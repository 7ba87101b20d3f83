import pytest
from django.core.files.base import ContentFile

from collection.campaigns.texts import add_document, remove_document
from collection.core.errors import Refused
from tests.support.paper import ARABIC


def test_the_same_text_cannot_enter_a_second_partition_in_another_encoding(world):
    with pytest.raises(Refused, match="already in the campaign, as news-0001"):
        add_document(
            world.manager, world.campaign, file=ContentFile(ARABIC.encode("cp1256"), "a.txt"), partition="eval"
        )


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "empty"), (b"%PDF-1.4 x", "not plain text"), ("one 漢".encode(), "U+6F22")]
)
def test_a_text_that_cannot_be_copied_is_refused_by_name(world, data, cause):
    sent = {"campaign": world.campaign.pk, "file": ContentFile(data, "bad.txt")}
    response = world.rest(world.manager).post("/api/v1/documents/", sent)
    assert response.status_code == 400
    assert response.json()["message"].startswith("bad.txt: ") and cause in response.json()["message"]
    assert world.campaign.documents.count() == 1


def test_a_text_can_be_removed_only_until_it_is_in_a_kit(world):
    world.assign()
    with pytest.raises(Refused, match="in a kit"):
        remove_document(world.manager, world.document)
    remove_document(world.manager, add_document(world.manager, world.campaign, text="Another text."))
    assert world.campaign.documents.count() == 1


def test_markup_in_a_text_stays_text(world, client):
    document = add_document(world.manager, world.campaign, text="<script>alert(1)</script> {{ 7 }}")
    client.force_login(world.manager)
    page = client.get(f"/texts/{document.pk}/").text
    assert "&lt;script&gt;alert(1)" in page and "<script>alert" not in page and "{{ 7 }}" in page
