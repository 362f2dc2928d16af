"""Fold a partitioned data set on a Dask cluster, part by part, so that a stopped run resumes."""

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd
from distributed import Client, KilledWorker, as_completed

from corrset.collection import Array, Collection, Prepared
from corrset.errors import CorrsetError, option
from corrset.notes import Note, merged
from corrset.prepare.allocation import blank_rows, check_size
from corrset.prepare.options import PrepareOptions
from corrset.prepare.partitions import Spill, gather, partitions_in, regroup, spill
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
CONNECT_SECONDS = 10.0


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
    folder = Path(f"{output.absolute()}.parts-{_fingerprint(inputs, reading, options)}")

    with _connect(address) as client:
        folder.mkdir(exist_ok=True)
        try:
            tasks: list[Any] = [
                (s, reading, folder / f"spill-{n}.parquet") for n, s in enumerate(sources)
            ]
            spills = _run(client, spill, tasks, "Reading partitions", progress)
            stars, parts = regroup(spills, STARS_A_PART)
            stars = replace(stars, name=name_of(paths))
            if own_catalogs and not catalog:
                stars = stars.noting(Note(f"The catalogue is {own_catalogs[0].name}"))
            for path in catalogs:
                stars = add_catalog(stars, path, reading)
            if not is_folded(stars, options):
                raise CorrsetError(
                    "Only folding is spread over a cluster; run this without --dask."
                )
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
            _run(client, fold_part, tasks, "Folding parts", progress)
        except CorrsetError:
            if not any(folder.glob("folds-*")):
                shutil.rmtree(folder, ignore_errors=True)
            raise

    prepared = _assemble(stars, spills, saved, options, band)
    prepared_file.write_prepared(prepared, output)
    shutil.rmtree(folder, ignore_errors=True)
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


def _fingerprint(inputs: list[Path], reading: ReadOptions, options: PrepareOptions) -> str:
    """Names the parts' folder, so that parts are reused only for the very same job."""
    states = [(path, path.stat()) for path in inputs if path.exists()]
    files = [(str(path.resolve()), state.st_size, state.st_mtime_ns) for path, state in states]
    job = [prepared_file.FORMAT_VERSION, STARS_A_PART, files, vars(reading), vars(options)]
    return hashlib.sha256(json.dumps(job).encode()).hexdigest()[:12]


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CorrsetError(f"{address}: no Dask scheduler answers there ({error}).") from error


def _run(
    client: Client,
    function: Callable[..., Any],
    tasks: Sequence[Iterable[Any]],
    stage: str,
    progress: Progress,
) -> list[Any]:
    """The results in order. Dask itself hands a lost worker's tasks to the others."""
    # Wrapped, so that Dask does not search the arguments for tasks of its own.
    futures = [
        client.submit(partial(function, *task), key=f"{function.__name__}-{uuid4()}")
        for task in tasks
    ]
    results = {}
    try:
        progress(stage, 0, len(futures))
        for future in as_completed(futures, loop=client.loop):
            results[future.key] = future.result()
            progress(stage, len(results), len(futures))
    except (KilledWorker, CancelledError, OSError) as error:
        raise CorrsetError(
            f"The cluster failed ({error}). Check that its workers have corrset, the files and "
            "enough memory; the same command then resumes."
        ) from error
    return [results[future.key] for future in futures]
