import pytest

from corrset.collection import Note


@pytest.mark.parametrize(
    ("plural", "singular"),
    [
        ("stars left out, as they do not vary", "star left out, as it does not vary"),
        ("series have no readings", "series has no readings"),
        ("empty series left out", "empty series left out"),
        ("empty cells are gaps", "empty cell is a gap"),
        ("rows of totals were dropped", "row of totals was dropped"),
    ],
)
def test_a_count_of_one_reads_in_the_singular(plural, singular):
    assert str(Note(plural, 1, ("cats are",))) == f"1 {singular}: cats are"
    assert str(Note(plural, 1200)) == f"1,200 {plural}"
