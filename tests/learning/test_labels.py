from dataclasses import replace

import pytest

from drawn_walks import walk_of, walks_of
from edgegait import Calibration, Camera, EdgegaitError, Gallery, Walk
from edgegait.door.learning import variety
from edgegait.door.learning.comparing import Comparer
from edgegait.door.learning.from_exports import import_people
from edgegait.door.learning.labels import dismiss, label, unlabel
from edgegait.door.learning.review import cards
from edgegait.door.learning.vetting import Doubtful, doubt
from edgegait.drawn import ACROSS, ANA, BEN, CLEO, Mount, Person, Scene, Walker
from edgegait.methods import recogniser_named
from results import records, refusal

COURIER = Person.random(50)


def tally(gallery):
    return {person.name: person.walks for person in gallery.people()}


@pytest.mark.parametrize("place", range(4))
def test_a_stranger_is_found_anywhere_among_someones_walks(gallery, place):
    for name, person in (("Cleo", CLEO), ("Ana", ANA)):
        walks = [walk_of(person, take) for take in (5, 6, 7)]
        assert doubt(gallery, name, walks) is None
        walks.insert(place, walk_of(COURIER))
        assert "different person" in doubt(gallery, name, walks)


def test_two_people_do_not_vouch_for_themselves(gallery):
    assert doubt(gallery, "Cleo", walks_of(CLEO, 2) + walks_of(COURIER, 2))
    assert doubt(gallery, "Ana", walks_of(COURIER, 6))


def test_someone_enrolled_is_not_doubled_under_a_slip_of_the_name(gallery):
    assert "those of Ana" in doubt(gallery, "Anna", [walk_of(ANA)])
    assert "those of Ana" in doubt(gallery, "Ben", [walk_of(ANA)])


def test_each_cameras_walks_are_judged_among_themselves(gallery):
    def at_the_gate(*walks):
        return [replace(walk, camera=Camera("gate")) for walk in walks]

    assert doubt(gallery, "Ana", at_the_gate(*walks_of(CLEO, 2))) is None  # as she may look from there
    assert doubt(gallery, "Ana", at_the_gate(*walks_of(CLEO, 2), walk_of(COURIER)))


def test_the_check_is_the_same_under_a_published_method(gallery):
    with Gallery(gallery.path, recogniser_named("wang-enn"), keep_descriptors=False) as other:
        assert doubt(other, "Ana", [walk_of(ANA)]) is None
        assert doubt(other, "Ana", [walk_of(COURIER)])


def test_a_doubtful_label_changes_nothing_until_the_owner_insists_and_can_be_undone(gallery, visit):
    hers, his = visit(walk_of(ANA)), visit(walk_of(COURIER))
    with pytest.raises(Doubtful):
        label(gallery, [hers, his], "Ana")
    assert (tally(gallery), gallery.event(hers).label) == ({"Ana": 4, "Ben": 4}, None)
    assert label(gallery, [hers, his], "ana", force=True).walks == 6
    assert label(gallery, [his], "Ana").added == 0
    assert gallery.identify(walk_of(COURIER, 8)).name == "Ana"
    with pytest.raises(Doubtful):
        label(gallery, [his], "Ben")
    unlabel(gallery, his)
    assert gallery.identify(walk_of(COURIER, 8)).name is None
    assert [(event.label_source, event.wants_answer) for event in gallery.events()] == [(None, True), ("owner", False)]
    with Gallery(f"{gallery.path}.backup") as backup:
        assert tally(backup) == {"Ana": 5, "Ben": 4}


def test_someone_made_by_a_label_goes_with_it(gallery, visit):
    first = visit(walk_of(COURIER))
    label(gallery, [first], "Courier")
    named = visit(walk_of(COURIER, 1), outcome="known", name="Courier")
    dismiss(gallery, [first])
    assert tally(gallery) == {"Ana": 4, "Ben": 4}
    assert (gallery.event(named).outcome, gallery.event(named).name) == ("unsure", None)


def test_two_who_came_together_are_asked_about(gallery, visit):
    with pytest.raises(Doubtful, match="2 people"):
        label(gallery, [visit(walk_of(ANA), people=2)], "Ana")


def test_one_walk_is_never_two_peoples(gallery, visit):
    with pytest.raises(EdgegaitError, match="enrolled for Ana"):
        label(gallery, [visit(walk_of(ANA, 0))], "Anna", force=True)


def test_a_departure_can_be_labelled(gallery, visit):
    label(gallery, [visit(replace(walk_of(ANA), direction="leaving"), direction="leaving")], "Ana")
    assert gallery.walks("Ana")[-1].direction == "leaving"


def test_another_doors_namesake_is_asked_about(gallery, tmp_path):
    def refuse(doubt, name):
        raise Doubtful(doubt)

    with Gallery(tmp_path / "other.db") as other:
        other.enroll("Ana", walks_of(COURIER, 3))
        other.enroll("Ben", [walk_of(BEN)])
        other.enroll("Cleo", walks_of(CLEO, 3))
        other.export(tmp_path / "all.gait")
        other.export(tmp_path / "two.gait", ["Ben", "Cleo"])
    with pytest.raises(Doubtful, match="walks for Ana"):
        import_people(gallery, tmp_path / "all.gait", refuse)
    assert tally(gallery) == {"Ana": 4, "Ben": 4}
    import_people(gallery, tmp_path / "two.gait", refuse)
    assert tally(gallery) == {"Ana": 4, "Ben": 5, "Cleo": 3}


def test_near_duplicates_make_room_and_the_odd_outfit_stays(gallery, visit, monkeypatch):
    monkeypatch.setattr(variety, "MOST_LEARNT", 3)
    enrolled, coat = gallery.walks("Ana"), visit(walk_of(CLEO))
    label(gallery, [coat], "Ana", force=True)
    for take in range(10, 16):
        label(gallery, [visit(walk_of(ANA, take))], "Ana")
    kept = gallery.walks("Ana")
    assert (kept[:4], kept[4].event, len(kept)) == (enrolled, coat, 7)


def test_the_review_list_holds_only_what_wants_an_answer_with_like_visits_together(gallery, visit):
    calls = [visit(walk_of(COURIER, take), outcome="stranger") for take in range(3)]
    hers = visit(walk_of(ANA), guess="Ana")
    calls.append(visit(walk_of(COURIER, 3), outcome="stranger"))
    visit(walk_of(BEN), outcome="known", name="Ben")
    visit(walk_of(CLEO, 1), direction="leaving")
    visit(walk_of(CLEO, 2), wants_answer=False)
    visit(walk_of(CLEO, 3), people=2)
    visit(walk_of(ANA, 0))  # one that she enrolled with
    visit()
    label(gallery, [visit(walk_of(BEN, 8))], "Ben")
    dismiss(gallery, [dismissed := visit(walk_of(CLEO, 4))])

    def listed():
        return [([event.id for event in card.events], card.guess) for card in cards(gallery)]

    assert listed() == [(calls[::-1], None), ([hers], "Ana")]  # the door knows her walk, so it would teach the least
    dismiss(gallery, calls)
    unlabel(gallery, dismissed)
    assert listed() == [([dismissed], None), ([hers], "Ana")]


def test_a_lookalike_does_not_ride_on_the_card_of_someone_known(gallery, visit):
    walks = walk_of(ANA, 7), walk_of(Person.random(6))
    comparer = Comparer(gallery)
    assert comparer.groups(list(map(comparer.describe, walks))) == [[0, 1]]
    hers, lookalike = map(visit, walks)
    listed = [([event.id for event in card.events], card.guess) for card in cards(gallery)]
    assert listed == [([lookalike], None), ([hers], "Ana")]


def test_the_list_is_worked_out_again_only_after_a_change(gallery, visit):
    visit(walk_of(COURIER), outcome="stranger")
    first = cards(gallery)
    assert cards(gallery) is first
    assert [card.guess for card in first] == [None]
    gallery.enroll("Courier", [walk_of(COURIER, take) for take in range(1, 5)])
    assert [card.guess for card in cards(gallery)] == ["Courier"]
    visit(walk_of(CLEO), outcome="stranger")
    assert len(cards(gallery)) == 2


def test_nobody_is_offered_whose_height_rules_them_out(gallery, visit):
    mount = Mount(size=(320, 240))
    gallery.calibrate("door", Calibration.from_mount(mount.size, mount.height_m, mount.tilt_deg, mount.fov_deg))
    cleo, taller = (
        Walk.from_silhouettes(Scene([Walker(replace(CLEO, height_m=height), ACROSS, start=0)], mount).masks(), 15)
        for height in (1.60, 1.78)
    )
    gallery.enroll("Cleo", [cleo])
    event = visit(taller, guess="Cleo")
    assert [card.guess for card in cards(gallery)] == [None]
    with pytest.raises(Doubtful):
        label(gallery, [event], "Cleo")


def test_passers_by_want_an_answer_only_where_people_are_known_from_the_side(gallery, visit, tmp_path):
    assert gallery.event(visit(walk_of(CLEO), direction="passing")).wants_answer
    with Gallery(tmp_path / "porch.db") as porch:
        porch.enroll("Ana", [replace(walk_of(ANA), direction="arriving")])
        assert not porch.add_event(outcome="unsure", direction="passing", walks=[walk_of(CLEO)]).wants_answer


def test_the_commands(cli, gallery, visit):
    first, second = (visit(walk_of(COURIER, take), outcome="stranger") for take in range(2))
    assert f"edgegait label {first} {second} NAME" in cli("events", "--review").stdout
    assert "add --yes if it really is Ben" in refusal(cli("label", first, "Ben", input=""))
    assert "Give a name" in refusal(cli("label", first, second))
    assert records(cli("label", first, second, "Ben", "--yes", "--json"))[0]["walks"] == 6
    assert records(cli("unlabel", first, "--json")) == [{"id": first, "was": "Ben"}]
    assert "no label" in refusal(cli("unlabel", first))
    assert [(event["id"], event["card"]) for event in records(cli("events", "--review", "--json"))] == [(first, 1)]
    assert "no event 99" in refusal(cli("dismiss", second, 99))
    assert tally(gallery)["Ben"] == 5
    cli("dismiss", first, second, check=True)
    assert (tally(gallery)["Ben"], cards(gallery)) == (4, [])
