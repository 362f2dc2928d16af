"""`corrset inspect`: what was understood about files, and what was dropped, merged or filled."""

import argparse

from corrset.cli.arguments import Commands, add_input, read_input


def register(commands: Commands) -> None:
    parser = commands.add_parser("inspect", help="say how files are read and what is dropped")
    add_input(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from corrset.readers.report import describe

    collection = read_input(arguments)
    print(collection.name)
    notes = collection.notes or ("Nothing was dropped, merged or filled.",)
    for line in (*describe(collection), *notes):
        print(f"  {line}")
