"""Fold a partitioned data set on a Dask cluster, part by part, so that a stopped run resumes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from corrset.collection import Array, Collection, Prepared
from corrset.errors import CorrsetError, option
from corrset.notes import Note, merged
from corrset.prepare.allocation import blank_rows, check_size
from corrset.prepare.cluster.folders import job_folders
from corrset.prepare.cluster.partitions import Spill, gather, partitions_in, regroup, spill
from corrset.prepare.cluster.tasks import connect, run_tasks
from corrset.prepare.options import PrepareOptions
from corrset.prepare.rows import finish, is_folded
from corrset.prepare.stars.compare import compare_stars
from corrset.prepare.stars.folding import PHASES
from corrset.prepare.stars.metadata import PERIOD_COLUMNS
from corrset.prepare.stars.photometry import BandChoice
from corrset.prepare.stars.survey import Folds, fold_stars
from corrset.progress import Progress, silent
from corrset.readers import prepared as prepared_file
from corrset.readers.folder import absolute, add_catalog, name_of
from corrset.readers.options import ReadOptions

STARS_A_PART = 2_000


def prepare_on_cluster(
    address: str,
    files: Sequence[str],
    catalog: str | None,
    output: Path,
    reading: ReadOptions,
    options: PrepareOptions,
    progress: Progress = silent,
) -> Prepared:
    """Write to `output` what one process would. The workers must see the same file system."""
    if options.between is not None:
        raise CorrsetError(f"{option('between')} cannot be used with --dask.")
    paths = list(dict.fromkeys(map(absolute, files)))
    sources, own_catalogs = partitions_in(paths)
    catalogs = [Path(catalog).expanduser()] if catalog else [own.path for own in own_catalogs[:1]]
    inputs = [*(source.path for source in sources), *catalogs]
    job = [STARS_A_PART, vars(reading), vars(options)]

    with job_folders(output, inputs, job) as (folder, scratch), connect(address) as client:
        tasks: list[Any] = [
            (s, reading, scratch / f"spill-{n}.parquet") for n, s in enumerate(sources)
        ]
        spills = run_tasks(client, spill, tasks, "Reading partitions", progress)
        stars, parts = regroup(spills, STARS_A_PART)
        stars = replace(stars, name=name_of(paths))
        if own_catalogs and not catalog:
            stars = stars.noting(Note(f"The catalogue is {own_catalogs[0].name}"))
        for path in catalogs:
            stars = add_catalog(stars, path, reading)
        if not is_folded(stars, options):
            raise CorrsetError("Only folding is spread over a cluster; run this without --dask.")
        count = sum(int(each.counts.sum()) for each in spills)
        if options.compare == "outburst" and count > prepared_file.MOST_READINGS_KEPT:
            raise CorrsetError(
                f"{count:,} readings are too many for {option('compare', 'outburst')}."
            )
        check_size(stars, options.length or PHASES)
        counts = sum((Counter(each.bands) for each in spills), Counter[str]())
        band = BandChoice.among(counts, options.use_band)
        saved = [folder / f"folds-{number}.parquet" for number in range(len(parts))]
        periods = stars.metadata.filter(PERIOD_COLUMNS).set_axis(stars.ids)
        tasks = [
            (part, periods.loc[_ids(part)], options, band, path)
            for part, path in zip(parts, saved, strict=True)
            if not path.exists()
        ]
        run_tasks(client, fold_part, tasks, "Folding parts", progress)
        prepared = _assemble(stars, spills, saved, options, band)
        prepared_file.write_prepared(prepared, output)
    return prepared


def fold_part(
    part: list[Spill], periods: pd.DataFrame, options: PrepareOptions, band: BandChoice, path: Path
) -> None:
    """Fold one part's stars, and save their rows and reports. A part is whole or absent."""
    stars = gather(part)
    stars = replace(stars, metadata=periods.loc[stars.ids].reset_index(drop=True))
    folds = fold_stars(stars, options, band, silent, all_cores=False)
    table = folds.reports.assign(row=list(folds.rows))
    table.attrs["notes"] = [(note.kind, note.count, note.ids) for note in stars.notes]
    with prepared_file.replacing(path) as file:
        table.to_parquet(file)


def _ids(part: list[Spill]) -> Array:
    ids: Array = pd.concat([each.outline.names["id"] for each in part]).unique()
    return ids


def _assemble(
    stars: Collection,
    spills: list[Spill],
    saved: list[Path],
    options: PrepareOptions,
    band: BandChoice,
) -> Prepared:
    rows = blank_rows(stars, options.length or PHASES, np.float32)
    notes = [note for each in spills for note in each.outline.notes]
    reports, start = [], 0
    for path in saved:
        table = pd.read_parquet(path)
        rows[start : start + len(table)] = np.stack(table.pop("row").tolist())
        start += len(table)
        notes += [Note(text, count, tuple(ids)) for text, count, ids in table.attrs.pop("notes")]
        reports.append(table)
    stars = replace(stars, notes=(*merged(notes), *stars.notes))
    count = sum(int(each.counts.sum()) for each in spills)
    if count <= prepared_file.MOST_READINGS_KEPT:
        stars = replace(stars, readings=gather(spills).readings)
    folded = compare_stars(stars, Folds(rows, pd.concat(reports, ignore_index=True)), band, options)
    prepared = finish(stars, folded, options)
    return prepared if stars.readings else prepared_file.without_readings(prepared, count)
