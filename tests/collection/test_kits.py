from datetime import date

import pytest
from django.db import IntegrityError

from collection.campaigns.texts import add_document
from collection.core.errors import Refused
from collection.kits import assigning, printing, services
from collection.kits.models import Assignment
from collection.scribes.services import update


def test_a_scribe_never_gets_a_page_twice(world):
    first, second = world.assign(pages=1), world.assign(pages=9)
    assert [a.prompt_page.number for a in first + second] == [1, 2]
    with pytest.raises(Refused, match="no page left"):
        world.assign()
    with pytest.raises(IntegrityError):
        Assignment.objects.create(
            kit=first[0].kit, campaign=first[0].campaign, scribe=world.scribe, prompt_page=first[0].prompt_page
        )


def test_a_page_goes_to_no_more_scribes_than_planned_until_one_is_cancelled(world):
    world.campaign.scribes_per_page = 1
    world.campaign.save()
    kit, other = world.assign()[0].kit, world.new_scribe()
    with pytest.raises(Refused, match="no page left"):
        world.assign(other)
    services.cancel_kit(world.coordinator, kit)
    assert len(world.assign(other)) == 2


def test_an_unexposed_scribe_never_writes_training_text(world):
    scribe = world.new_scribe(exposure="unexposed")
    held_out = add_document(world.manager, world.campaign, text="نص للتقييم فقط.", partition="eval")
    with pytest.raises(Refused, match="never writes training text"):
        world.assign(scribe, partition="train")
    assert [assignment.prompt_page.document for assignment in world.assign(scribe)] == [held_out]
    with pytest.raises(Refused, match="fixed"):
        update(world.coordinator, scribe, exposure="exposed")


def test_a_due_date_in_the_past_is_refused(world):
    with pytest.raises(Refused, match="already passed"):
        assigning.assign_kit(world.coordinator, campaign=world.campaign, scribe=world.scribe, due=date(2020, 1, 1))


def test_downloading_again_repeats_the_serials_and_prints_no_name(world):
    assignment = world.assign(implement="pencil")[0]
    first, again = (printing.download(world.scribe.account, assignment.kit).getvalue() for _ in range(2))
    assert first == again
    page = printing.kit_page(assignment)
    assert str(world.scribe) in page.header and world.scribe.identity.name not in page.header
    assert page.conditions.startswith("قلم رصاص")
