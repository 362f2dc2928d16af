"""`corrset groups`: distinct groups, and the series that fit none."""

import argparse

from corrset.cli import searching
from corrset.cli.arguments import Commands
from corrset.cli.output import print_json, progress_bar
from corrset.search.query import GROUP_COUNT, GROUP_K, GROUP_THETA


def register(commands: Commands) -> None:
    parser = commands.add_parser("groups", help="find distinct groups and their families")
    parser.add_argument("--count", type=int, default=GROUP_COUNT, help="groups (%(default)s)")
    searching.add_search(parser, "groups", k=GROUP_K, theta=GROUP_THETA)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from corrset.notes import Note

    asked = searching.query_settings(arguments, "groups") | {"count": arguments.count}
    index = searching.open_index(arguments)
    with progress_bar() as progress:
        groups = index.groups(**asked, progress=progress)
    ungrouped = groups.ungrouped_ids
    if arguments.json:
        listed = [searching.set_as_json(g) | {"family_size": g.family_size} for g in groups]
        settings = searching.settings(arguments, **asked)
        print_json({"groups": listed, "ungrouped": ungrouped, "settings": settings})
        return
    for number, group in enumerate(groups, 1):
        print(f"Group {number}, family of {group.family_size:,}: {searching.set_as_text(group)}\n")
    print(Note("Series in no group", len(ungrouped), tuple(ungrouped)))
