from dicelab.experiments.tenzi_hand import TenziHand


def test_a_tie_sets_aside_one_of_the_largest_groups():
    hand = TenziHand.from_first_roll([1, 1, 1, 2, 2, 2, 3, 3, 3, 4])
    assert hand.most_frequent_faces == [1, 2, 3]
    assert (hand.kept_indices, hand.remaining_count) == ({0, 1, 2}, 7)


def test_a_declared_target_stays_even_if_no_die_shows_it():
    hand = TenziHand.from_first_roll([2, 2, 3], declared_face=6)
    assert (hand.kept_indices, hand.remaining_count) == (set(), 3)
    assert hand.apply_reroll([5, 6, 5], "declared").kept_indices == {1}


def test_only_switch_follows_a_larger_group():
    hand = TenziHand.from_first_roll([4, 4, 1, 2, 3])
    kept, switched = (hand.apply_reroll([5, 5, 5], strategy) for strategy in ("keep", "switch"))
    assert kept.faces == switched.faces == (4, 4, 5, 5, 5)
    assert (kept.target_face, kept.kept_indices, kept.roll_count) == (4, {0, 1}, 2)
    assert (switched.target_face, switched.kept_indices, switched.held_indices) == (5, {2, 3, 4}, {0, 1})


def test_switch_stays_with_its_target_in_a_tie():
    assert TenziHand.from_first_roll([4, 4, 1, 2, 3]).apply_reroll([1, 1, 2], "switch").target_face == 4
