"""Read empty, truncated and mutated copies of a small file of each format.

Usage: python -m tests.readers.damage FOLDER [MUTATIONS]
"""

import resource
import shutil
import signal
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from astropy.table import Table
from scipy.io import savemat

from corrset import CorrsetError, read
from corrset.collection import Preparation, Prepared
from corrset.readers.prepared import write_prepared
from corrset.readers.report import describe

MEMORY_CAP = 2 * 10**9
SECONDS_A_FILE = 20
TRUNCATIONS = 5


def samples(folder):
    random = np.random.default_rng(0)
    rows = random.normal(size=(6, 20)).round(3)
    stars = pd.DataFrame(
        {
            "id": list("ab") * 6,
            "mjd": np.arange(12) + 58000.5,
            "mag": 15 + rows[0, :12],
            "magerr": 0.01,
        }
    )
    wide = pd.DataFrame(rows[:3, :8].T, pd.date_range("2024-01-10", periods=8, name="time"))
    stars.to_csv(folder / "long.csv", index=False)
    stars.to_csv(folder / "long.csv.gz", index=False)
    stars.iloc[:, 1:].to_csv(folder / "star.dat", sep=" ", header=False, index=False)
    stars.to_parquet(folder / "long.parquet")
    stars.to_feather(folder / "long.feather")
    wide.to_csv(folder / "wide.csv", sep=";", decimal=",", date_format="%d.%m.%Y")
    wide.to_excel(folder / "wide.xlsx")
    np.savetxt(folder / "a_TRAIN.tsv", np.insert(rows, 0, 1, axis=1), "%g", "\t")
    np.save(folder / "rows.npy", rows)
    np.savez(folder / "rows.npz", X=rows, y=np.arange(6))
    for name, form in (("star.fits", "fits"), ("star.xml", "votable"), ("star.ecsv", "ascii.ecsv")):
        Table.from_pandas(stars).write(folder / name, format=form)
    (folder / "a.ts").write_text("@problemName a\n@classLabel true 1 2\n@data\n1,2,4:1\n3,5,6:2\n")
    attributes = "".join(f"@attribute {name} real\n" for name in ("u", "v", "target"))
    (folder / "a.arff").write_text(f"@relation a\n{attributes}@data\n1,2,1\n3,5,2\n")
    stars.to_json(folder / "long.json", orient="records")
    stars.groupby("id").agg(list).reset_index().to_parquet(folder / "lists.parquet")
    savemat(folder / "rows.mat", {"X": rows})
    wide.add_prefix("s").to_xarray().to_netcdf(folder / "wide.nc", engine="scipy")
    Table.from_pandas(stars).write(folder / "star.tbl", format="ascii.ipac")
    prepared = Prepared(pd.Index(list("abcdef")), rows=rows, preparation=Preparation("", rows[0]))
    write_prepared(prepared, folder / "prepared.parquet")
    for packing in ("zip", "tar", "gztar"):
        shutil.make_archive(folder / "packed", packing, folder, "long.csv")
    return sorted(folder.iterdir())


def damaged(content, random, mutations):
    yield b""
    for length in random.integers(1, len(content), TRUNCATIONS):
        yield content[:length]
    for _ in range(mutations):
        copy = bytearray(content)
        for place in random.integers(len(copy), size=random.integers(1, 8)):
            choices = (random.bytes(1), copy[random.integers(len(copy)) :][:1], b"9" * 9, b"")
            copy[place : place + 1] = choices[random.choice(4, p=[0.3, 0.5, 0.1, 0.1])]
        yield copy


def check(collection):
    """What the rest of corrset relies on."""
    assert describe(collection)
    assert collection.ids.is_unique
    assert not collection.ids.hasnans
    if (readings := collection.readings) is not None:
        assert np.isfinite(readings.values).all()
        assert np.isfinite(readings.times).all()
        for position in range(len(collection)):
            assert (np.diff(readings.times[readings.span(position)]) >= 0).all()


def main(folder, mutations):
    for name in ("files", "scratch"):
        (folder / name).mkdir()
    tempfile.tempdir = str(folder / "scratch")
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    for seed, path in enumerate(samples(folder / "files")):
        check(read(path))
        copies = damaged(path.read_bytes(), np.random.default_rng(seed), mutations)
        for number, content in enumerate(copies):
            print(path.name, number, flush=True)
            path.write_bytes(content)
            signal.alarm(SECONDS_A_FILE)
            try:
                check(read(path))
            except CorrsetError as error:
                message = str(error)
            else:
                continue
            assert message.startswith((path.name, "long.csv")), message
            assert str(folder) not in message, message


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 25)
