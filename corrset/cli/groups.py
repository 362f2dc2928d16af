"""`corrset groups`: distinct groups, and the series that fit none."""

import argparse
from typing import Any

from corrset.cli import searching
from corrset.cli.arguments import Commands
from corrset.cli.output import print_json, progress_bar
from corrset.cli.tables import add_output, refuse_to_overwrite, save_table
from corrset.search.query import GROUP_COUNT, GROUP_K, GROUP_THETA


def register(commands: Commands) -> None:
    parser = commands.add_parser("groups", help="find distinct groups and their families")
    add_output(parser, "each series' group")
    add_groups(parser)
    parser.set_defaults(run=run)


def add_groups(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--count", type=int, default=GROUP_COUNT, help="groups (%(default)s)")
    searching.add_search(parser, "groups", k=GROUP_K, theta=GROUP_THETA)


def groups_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    return searching.query_settings(arguments, "groups") | {"count": arguments.count}


def run(arguments: argparse.Namespace) -> None:
    from corrset.notes import Note

    asked = groups_settings(arguments)
    refuse_to_overwrite(arguments)
    index = searching.open_index(arguments)
    with progress_bar() as progress:
        groups = index.groups(**asked, progress=progress)
    if arguments.output:
        save_table(groups.families(), arguments)
    ungrouped = groups.ungrouped_ids
    if arguments.json:
        listed = [
            searching.set_as_json(group)
            | {"family_size": group.family_size, "family": group.collection.ids[group.family]}
            for group in groups
        ]
        settings = searching.settings(arguments, **asked)
        print_json({"groups": listed, "ungrouped": ungrouped, "settings": settings})
        return
    for number, group in enumerate(groups, 1):
        print(f"Group {number}, family of {group.family_size:,}: {searching.set_as_text(group)}\n")
    print(Note("Series in no group", len(ungrouped), tuple(ungrouped)))
