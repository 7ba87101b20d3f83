"""Each preset, from an import to assigned kits and their sheets' way back."""

import itertools
import json
from collections import Counter

import pypdfium2
import pytest
from django.core.files.base import ContentFile

from collection.campaigns.presets import PARAGRAPH
from collection.campaigns.services import set_plan
from collection.campaigns.texts import add_document
from collection.core.errors import Refused
from collection.intake.models import Capture
from collection.kits import assigning, plan
from collection.kits.models import Assignment
from collection.scribes.services import screen
from handwriting.text.coverage import arabic_shapes, word_shapes
from tests.support.paper import ARABIC

WORDS = ARABIC.split()


def sentences(count, length=6):
    return [
        " ".join(words) + "." for words in itertools.islice(itertools.permutations(WORDS, length), 0, count * 997, 997)
    ]


def imported(world, texts, **options):
    rows = "\n".join(
        json.dumps({"text": text, "translation": "In English.", "doc": n // 20}) for n, text in enumerate(texts)
    )
    rest = world.rest(world.manager)
    batch = rest.post(
        f"/api/v1/campaigns/{world.campaign.pk}/import-texts/",
        {"files": [ContentFile(rows.encode(), "a.jsonl")], **options},
    ).json()
    world.work()
    assert not world.campaign.documents.filter(kind="text", batch=batch["id"]).exists()
    assert rest.post(f"/api/v1/text-imports/{batch['id']}/confirm/").status_code == 200
    world.work()
    return rest.get(f"/api/v1/text-imports/{batch['id']}/").json()


def test_the_fixed_paragraph_has_every_letter_shape():
    assert {shape for word in PARAGRAPH.split() for shape in word_shapes(word)} >= arabic_shapes()


def test_madcats_phase_1_plan_comes_out_exactly(world):
    campaign = world.new_campaign("phase1", preset="madcat", lines_per_page=2)
    assert imported(world, sentences(2500))["state"] == "saved"
    scribes = [world.scribe] + [
        world.new_scribe([world.site, world.other_site][n % 2], name=f"{n} {n * 7919}") for n in range(139)
    ]
    with pytest.raises(Refused, match="screening"):
        world.assign()
    for scribe in scribes:
        screen(world.manager, scribe, screening="passed")
    plan.hold_out(world.manager, campaign)
    for site in (world.site, world.other_site) * 2:
        assigning.assign_site(world.manager, campaign=campaign, site=site, pages=20, kits=5)
    assert {
        name: (row["assigned"], row["scribes"], row["unexposed"]) for name, row in plan.plan_table(campaign).items()
    } == {
        "train": (10_000, 100, 0),
        "dev": (640, 50, 25),
        "eval": (320, 24, 10),
    }
    rows = Assignment.objects.filter(campaign=campaign)
    copies = Counter(rows.values_list("partition", "prompt_page"))
    assert Counter((name, count) for (name, _), count in copies.items()) == {
        ("train", 5): 2000,
        ("dev", 2): 320,
        ("eval", 2): 160,
    }
    assert [
        round(100 * rows.filter(**own).count() / 10_960)
        for own in ({"implement": "pencil"}, {"paper": "lined"}, {"speed": "fast"})
    ] == [10, 25, 5]
    kit = [(own.implement, own.paper) for own in rows.first().kit.assignments.all()]
    assert sum(a != b for a, b in itertools.pairwise(kit)) <= 3
    assert rows.first().prompt.sentences[0].translation == "In English."


def test_khatts_four_pages_come_back_as_paragraphs_and_the_personal_one_stays_from_reviewers(world):
    world.new_campaign("khatt", preset="khatt")
    imported(world, sentences(40))
    assignments = world.assign()
    assert [(own.kind, [area.name for area in own.sheet.layout.areas][:2]) for own in assignments] == [
        ("personal", ["personal", "personal"]),
        ("text", ["shared", "text"]),
        ("text", ["text", "shared"]),
        ("task", ["free"]),
    ]
    assert (
        len(
            pypdfium2.PdfDocument(
                world.rest(world.manager).get(f"/api/v1/kits/{assignments[0].kit_id}/pdf/").getvalue()
            )
        )
        == 5
    )
    personal, first, second, free = world.upload(*map(world.written, assignments))
    assert personal.state == "accepted" and personal not in Capture.objects.visible_to(world.reviewer)
    for capture, kinds in ((first, ["shared", "text"]), (second, ["text", "shared"]), (free, ["free"])):
        page = capture.versions.get().page
        assert [region.kind for region in page.regions] == kinds and page.findings == [] and len(page.skipped) < 3
    assert len(list(first.versions.get().page.regions[0].lines)) == -(-len(PARAGRAPH.split()) // 9)
    with pytest.raises(Refused, match="each page has one scribe"):
        set_plan(world.manager, world.campaign, train={"scribes_per_page": 2})


def test_altecondbs_strips_are_chosen_for_coverage_and_their_print_is_no_handwriting(world):
    world.new_campaign("altec", preset="altecondb")
    batch = imported(world, [*sentences(300), "نص فيه حرف 漢 لا يطبع.", sentences(1)[0]], coverage=100)
    preview = batch["preview"]
    assert (preview["repeated"], preview["unprintable"]) == (1, 1) and preview["sentences"] < 30
    assert preview["coverage"]["covered"] == preview["coverage"]["wanted"]
    assignment = world.assign()[0]
    page = world.upload(world.written(assignment))[0].versions.get().page
    assert len(assignment.sheet.layout.areas) == 7
    assert [[word.token for word in line.words] for line in page.lines] == [
        [token.id for token in row] for row in page.prompt.lines
    ]


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_a_grid_gives_one_character_for_each_cell_that_is_filled(world, paper):
    world.new_campaign("grid", paper_size=paper)
    add_document(world.manager, world.campaign, kind="grid")
    (assignment,) = world.assign(kind="grid")
    page = world.upload(world.written(assignment, skipping=(3,)))[0].versions.get().page
    assert [token.text for token in page.skipped] == ["ث"] and len(list(page.words)) == 40
