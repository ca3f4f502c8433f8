import pytest
from scenes import BLUE, GREEN, RED, Figure, Scene, moving

CROSSING = moving((0, -40), (8, 520))  # 0.7 statures a second


def people(followed):
    return [figures for figures, _ in followed]


@pytest.mark.parametrize("seated", [False, True])
def test_a_walker_takes_the_lock_from_a_larger_bystander(seated):
    followed = Scene(Figure(RED, CROSSING), Figure(BLUE, moving((0, 400)), 190, seated)).followed(5)
    assert people(followed) == [{1}, {0}]
    assert followed[1][1] > 3.5


def test_someone_who_only_sits_is_followed_when_alone():
    assert Scene(Figure(RED, moving((0, 200)), 150, seated=True)).followed(2) == [({0}, 2)]


def test_a_small_walker_is_found():
    ((_, seconds),) = Scene(Figure(RED, moving((0, 100), (4, 220)), 45)).followed(4)
    assert seconds > 3.5


def test_a_shuffler_is_preferred_to_a_bystander_and_kept_through_a_freeze():
    shuffler = Figure(RED, moving((0, 60), (6, 120), (8, 120), (10, 140)))
    passer_by = Figure(GREEN, moving((6, 520), (10, 240)))
    followed = Scene(shuffler, Figure(BLUE, moving((0, 420)), 130), passer_by).followed(10)
    assert people(followed) == [{1}, {0}]
    assert followed[1][1] > 7


def test_passes_with_turns_out_of_view_keep_one_id_despite_a_bystander():
    walker = Figure(RED, moving((0, 300), (4, 580), (8, 300)))
    followed = Scene(walker, Figure(BLUE, moving((0, 60)), 90, seated=True)).followed(8)
    assert people(followed) == [{0}]
    assert followed[0][1] > 4.7


def test_someone_else_who_comes_from_where_the_walker_left_gets_a_new_id():
    first, second = Figure(RED, moving((0, 300), (4, 580))), Figure(GREEN, moving((3, 550), (8, 200)))
    assert people(Scene(first, second).followed(7)) == [{0}, {1}]


def test_a_carer_alongside_is_never_taken_for_the_walker():
    carer = Figure(BLUE, moving((1, -60), (3, 175), (5, 270), (7, 440)))  # passes in front, and drops back again
    followed = Scene(Figure(RED, moving((0, 60), (8, 460))), carer).followed(7)
    assert people(followed) == [{0}]
    assert followed[0][1] > 5


def test_a_double_who_passes_the_other_way_is_not_followed():
    double = Figure(RED, moving((1, 520), (9, -40)))
    followed = Scene(Figure(RED, CROSSING), double).followed(7)
    assert people(followed) == [{0}]
    assert followed[0][1] > 5.5


@pytest.mark.parametrize("start_s", [1.3, 1.5, 1.7, 2.1])
def test_no_id_spans_a_double_who_overtakes(start_s):
    double = Figure(RED, moving((start_s, -20), (start_s + 5.5, 460)))
    followed = Scene(Figure(RED, moving((0, 60), (8, 380))), double).followed(6.5)
    assert people(followed)[0] == {0} and len(followed) > 1


def test_a_much_nearer_walker_takes_the_lock_from_one_in_the_background():
    far, near = Figure(BLUE, moving((0, 300), (5, 460)), 60), Figure(RED, moving((2, -30), (5, 270)), 170)
    assert people(Scene(far, near).followed(5)) == [{0}, {1}]


def test_someone_who_crosses_nearer_the_camera_does_not_interrupt_a_walk():
    passer_by = Figure(BLUE, moving((2, 520), (5, -40)), 190)
    assert people(Scene(Figure(RED, CROSSING), passer_by).followed(6)) == [{0}]


def test_a_panning_camera_does_not_make_a_bystander_walk():
    walker = Figure(RED, moving((0, 100), (5, 450)))
    followed = Scene(walker, Figure(BLUE, moving((0, 460)), 190), pan=moving((0, 0), (5, 300))).followed(3.5)
    assert people(followed)[-1] == {0}
    assert followed[-1][1] > 2.5


def test_an_empty_room_costs_two_network_calls_a_second():
    scene = Scene()
    assert scene.followed(10) == []
    assert scene.calls <= 25
