from corrset.notes import Note, merged


def test_a_note_reads_the_same_for_any_count():
    assert str(Note("Readings dropped", 1)) == "Readings dropped: 1"
    assert str(Note("Readings dropped", 1200, ("a", "b"))) == "Readings dropped: 1,200 (a, b)"
    assert str(Note("Set aside", ids=tuple("abcdefg"))) == "Set aside: a, b, c, d, e and 2 more"


def test_notes_of_one_kind_add_up():
    notes = [Note("Gaps", 1, ("a",)), Note("Sorted", 0), Note("Gaps", 2, ("a", "b")), Note("Fine")]
    assert merged(notes) == (Note("Gaps", 3, ("a", "b")), Note("Fine"))
