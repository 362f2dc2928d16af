"""`corrset frontier`: the best minimum correlation for every k."""

import argparse

from corrset.cli import searching
from corrset.cli.arguments import Commands
from corrset.cli.output import print_json, progress_bar
from corrset.search.query import DEFAULT_K_MAX


def register(commands: Commands) -> None:
    parser = commands.add_parser("frontier", help="the best minimum correlation for every k")
    parser.add_argument("--k-max", type=int, default=DEFAULT_K_MAX, help="last k (%(default)s)")
    searching.add_search(parser, "frontier")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    asked = searching.query_settings(arguments, "frontier")
    index = searching.open_index(arguments)
    with progress_bar() as progress:
        frontier = index.frontier(arguments.k_max, progress=progress, **asked)
    if arguments.json:
        settings = searching.settings(arguments, **asked, k_max=arguments.k_max)
        extra = {"natural_sizes": frontier.natural_sizes, "settings": settings}
        print_json(frontier.to_dict("list") | extra)
    else:
        print(frontier.to_string(index=False, float_format="%.7f"))
        print(f"Natural sizes: {', '.join(map(str, frontier.natural_sizes)) or 'none stands out'}")
