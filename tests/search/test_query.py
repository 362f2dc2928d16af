import json

import pytest

from corrset import CorrsetError
from corrset.cli.main import build_parser
from corrset.cli.searching import query_settings
from corrset.errors import as_flag, spelling_options
from corrset.search.query import Query

FULL = Query(
    k=7,
    theta=-0.5,
    method="greedy-l",
    m=3,
    seed=2,
    time_limit=1.5,
    include=["--odd", "b c"],
    exclude=4,
    where={"period": (0.2, None), "class": ["RRab", "a,b", "1..2"]},
    absolute=True,
    max_lag="2h",
)


@pytest.mark.parametrize("query", [Query(), FULL, Query(max_lag=7)])
def test_a_query_survives_json_and_the_command_line(query):
    assert Query.of(json.loads(json.dumps(query.keywords()))) == query
    arguments = build_parser(print).parse_args(["find", "data.csv", *query.flags()])
    assert Query(**query_settings(arguments, "find")) == query


def test_a_link_gives_its_numbers_as_text():
    assert Query.of({"k": "7", "theta": "0.5", "absolute": "false", "m": ""}) == Query(7, 0.5)


def test_a_question_depends_only_on_its_own_settings():
    assert FULL.for_all_sizes() == FULL.but(k=9, theta=0, method="exact", m=None).for_all_sizes()
    assert FULL.for_all_sizes() != FULL.but(exclude=()).for_all_sizes()


def test_an_error_names_the_keyword_or_the_flag():
    with pytest.raises(CorrsetError, match="`time_limit` must"):
        Query(time_limit=-1)
    with spelling_options(as_flag), pytest.raises(CorrsetError, match="--time-limit must"):
        Query(time_limit=-1)
