"""`corrset similar`: the series that correlate best with one series."""

import argparse

from corrset.cli import searching
from corrset.cli.arguments import Commands
from corrset.cli.output import print_json
from corrset.cli.tables import table_as_json, table_as_text


def register(commands: Commands) -> None:
    parser = commands.add_parser("similar", help="list one series' nearest neighbours")
    parser.add_argument(
        "--to", required=True, metavar="ID", help="the series' id, or its name in the catalogue"
    )
    parser.add_argument("--count", type=int, default=10, help="neighbours (%(default)s)")
    searching.add_search(parser, "similar")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    asked = searching.query_settings(arguments, "similar")
    asked |= {"count": arguments.count}
    similar = searching.open_index(arguments).similar(arguments.to, **asked)
    if arguments.json:
        settings = searching.settings(arguments, to=arguments.to, **asked)
        print_json({"similar": table_as_json(similar), "settings": settings})
    else:
        print(table_as_text(similar))
