"""`corrset periods`: a catalogue of the stars' periods, or the check of one of them."""

import argparse
import sys
from pathlib import Path

from corrset.cli.arguments import Commands, add_input, add_options, chosen_options, read_input
from corrset.cli.output import print_notes, progress_bar
from corrset.cli.tables import add_output, refuse_to_overwrite, save_table
from corrset.errors import CorrsetError, option
from corrset.prepare.options import PrepareOptions


def register(commands: Commands) -> None:
    parser = commands.add_parser("periods", help="list the stars' periods, or check one")
    add_input(parser)
    add_output(parser, "the catalogue")
    check = parser.add_argument_group("checking one star")
    check.add_argument("--star", metavar="ID", help="compare this star's folds at several periods")
    check.add_argument(
        "--period", metavar="DAYS", help="the fold to plot: days, half, twice or runner-up"
    )
    check.add_argument(
        "--plot", type=Path, metavar="NEW.html", help="save its periodogram and fold as a page"
    )
    add_options(parser, "preparation", PrepareOptions)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    if arguments.star is None and (arguments.period or arguments.plot):
        raise CorrsetError(f"{option('period')} and {option('plot')} need {option('star')}.")
    refuse_to_overwrite(arguments)
    (_list_periods if arguments.star is None else _check_star)(arguments)


def _list_periods(arguments: argparse.Namespace) -> None:
    from corrset.exports.tables import csv_text
    from corrset.prepare.rows import prepare
    from corrset.prepare.stars.metadata import period_catalog

    stars, options = read_input(arguments), chosen_options(arguments, PrepareOptions)
    if options or "fold_quality" not in stars.metadata:
        with progress_bar() as progress:
            stars = prepare(stars, progress=progress, **{"compare": "shape"} | options)
    print_notes(stars.notes)
    if arguments.output:
        save_table(period_catalog(stars), arguments)
    else:
        sys.stdout.write(csv_text(period_catalog(stars)))


def _check_star(arguments: argparse.Namespace) -> None:
    from corrset.prepare.rows import within_range
    from corrset.prepare.stars.check import check_period

    if arguments.output:
        raise CorrsetError(f"{option('output')} saves all stars; leave out {option('star')}.")
    options = PrepareOptions.of(chosen_options(arguments, PrepareOptions))
    check = check_period(
        within_range(read_input(arguments), options),
        arguments.star,
        use_band=options.use_band,
        min_period=options.min_period,
        max_period=options.max_period,
    )
    shown = check.at(arguments.period) if arguments.period else check
    print(shown.summary)
    for name, days in check.trials().items():
        if fold := check.at(name).fold:
            print(f"  {name:<10} {days:>12.7g} d  explains {fold.quality:.1%}")
    if arguments.plot:
        try:
            with arguments.plot.open("x", encoding="utf-8") as page:
                shown.plot().write_html(page)
        except OSError as error:
            raise CorrsetError(f"{arguments.plot}: cannot be written: {error.strerror}.") from error
