"""`corrset atlas`: clusters, oddballs, and a table with a row for every series."""

import argparse

from corrset.cli import groups, searching
from corrset.cli.arguments import Commands
from corrset.cli.output import print_json, progress_bar
from corrset.cli.tables import (
    add_output,
    refuse_to_overwrite,
    save_table,
    table_as_json,
    table_as_text,
)


def register(commands: Commands) -> None:
    parser = commands.add_parser("atlas", help="map and cluster all series, and list the oddest")
    parser.add_argument(
        "--resolution", type=float, default=1.0, help="higher gives more clusters (%(default)s)"
    )
    parser.add_argument("--seed", type=int, default=0, help="the map's and the clusters' seed")
    add_output(parser, "each series' place, cluster, oddness, group and metadata")
    groups.add_groups(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    grouping = groups.groups_settings(arguments)
    asked = {name: getattr(arguments, name) for name in ("resolution", "seed", "where", "exclude")}
    refuse_to_overwrite(arguments)
    index = searching.open_index(arguments)
    with progress_bar() as progress:
        atlas = index.atlas(**asked, progress=progress)
        if arguments.output or arguments.json:
            series = atlas.to_frame(index.groups(**grouping, progress=progress))
    if arguments.output:
        save_table(series, arguments)
    if arguments.json:
        tables = {"series": table_as_json(series), "clusters": table_as_json(atlas.clusters())}
        print_json(tables | {"settings": searching.settings(arguments, **grouping | asked)})
    else:
        print(atlas.summary, table_as_text(atlas.clusters()), sep="\n")
        print("\nThe oddest series", table_as_text(atlas.oddest()), sep="\n")
