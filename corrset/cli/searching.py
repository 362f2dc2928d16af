"""What the commands that search have in common."""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from corrset.cli.arguments import (
    add_input,
    add_json,
    add_options,
    chosen_options,
    input_settings,
    read_input,
)
from corrset.cli.output import print_notes, progress_bar
from corrset.prepare.options import PrepareOptions
from corrset.search.query import DEFAULT_TIME_LIMIT

if TYPE_CHECKING:
    from corrset.search.index import Index
    from corrset.search.results import CorrelatedSet


def add_size_and_theta(parser: argparse.ArgumentParser, k: int, theta: float) -> None:
    parser.add_argument("-k", type=int, default=k, help="how many series (%(default)s)")
    parser.add_argument(
        "--theta", type=float, default=theta, help="the least correlation of any pair (%(default)s)"
    )


def add_search(parser: argparse.ArgumentParser, *, pins: bool = True) -> None:
    ids: dict[str, Any] = {"action": "append", "metavar": "ID"}
    if pins:
        parser.add_argument("--include", **ids, help="a series that must be a member; repeatable")
    parser.add_argument("--exclude", **ids, help="a series that must not be a member; repeatable")
    parser.add_argument("--absolute", action="store_true", help="count inverse relations too")
    parser.add_argument(
        "--time-limit",
        type=float,
        default=DEFAULT_TIME_LIMIT,
        metavar="SECONDS",
        help="when to stop with the best found so far (%(default)s)",
    )
    add_json(parser)
    add_input(parser)
    add_options(parser, "preparing", PrepareOptions)


def search_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """What `add_search` asked for, as the keywords of the index's methods."""
    names = ("include", "exclude", "absolute", "time_limit")
    return {name: getattr(arguments, name) for name in names if name in arguments}


def open_index(arguments: argparse.Namespace) -> "Index":
    """Read and prepare the input, and say on stderr what was done to it."""
    from corrset.search.index import Index

    collection = read_input(arguments)
    with progress_bar() as progress:
        index = Index(collection, progress=progress, **chosen_options(arguments, PrepareOptions))
    prepared = index.collection
    print_notes([f"{prepared.name}: {prepared.understood}"])
    print_notes([f"Compared: {prepared.preparation.description}", *prepared.notes])
    return index


def settings(arguments: argparse.Namespace, **query: Any) -> dict[str, Any]:
    """All that reproduces a result."""
    preparing = chosen_options(arguments, PrepareOptions)
    return input_settings(arguments) | preparing | search_options(arguments) | query


def set_as_json(found: "CorrelatedSet") -> dict[str, Any]:
    plain = asdict(found.answer)
    names = ("members", "signs", "min_correlation", "upper_bound", "proven", "best_pair")
    return {"ids": found.ids} | {name: plain[name] for name in names}


def set_as_text(found: "CorrelatedSet") -> str:
    """The headline, then the members without the columns that say nothing."""
    if not len(found):
        return found.summary
    members = found.to_frame().dropna(axis="columns", how="all")
    if not found.query.absolute:
        members = members.drop(columns="sign")
    return f"{found.summary}\n{members.to_string(index=False, na_rep='')}"
