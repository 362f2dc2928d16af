"""How often unrelated series pass as beyond chance, and what cleaning does to real stocks."""

import runpy

import numpy as np
import pandas as pd

import corrset
from benchmarks.measure import SHARED, print_table

MONITORING = SHARED / "data" / "monitoring"
# Series, points, k and trials.
NOISE = [(20, 200, 3, 60), (200, 64, 2, 60), (200, 64, 10, 60), (200, 64, 60, 30)]


def is_beyond(data, k: int, **options) -> bool:
    index = corrset.Index(data, **options)
    return index.chance(index.find(k, -1, time_limit=0.5), time_limit=1).beyond_chance


def false_findings(scorer: dict) -> list[dict]:
    verdicts = {}
    for count, length, k, trials in NOISE:
        draws = (np.random.default_rng(seed).normal(size=(count, length)) for seed in range(trials))
        name = f"simulated white noise, {count} × {length}, k = {k}"
        verdicts[name] = [is_beyond(rows, k) for rows in draws]
    days = scorer["daily_cycle_cases"](MONITORING, 20)
    verdicts["servers and loads from different days, with the day removed"] = [
        is_beyond(data, 3, remove_daily_cycle=True) for _, kind, data in days if kind == "unrelated"
    ]
    rivers = scorer["unrelated_river_cases"](MONITORING, 30)
    verdicts["rivers from different years"] = [is_beyond(data, 3) for data in rivers]
    return [
        {"unrelated series": name, "beyond chance": sum(each), "trials": len(each)}
        for name, each in verdicts.items()
    ]


def stock_groups(scorer: dict) -> list[dict]:
    prices, _, sectors = scorer["stocks"](MONITORING)
    rows = []
    for removed in (False, True):
        groups = corrset.Index(prices, remove_common_mode=removed).groups(5, 0.25, 10)
        families = [sectors[prices.columns[group.family]] for group in groups]
        rows.append(
            {
                "common mode removed": removed,
                "groups": len(groups),
                "members in one sector": sum(sectors[g.ids].nunique() == 1 for g in groups),
                "family in its main sector": round(
                    np.mean([each.value_counts(normalize=True).max() for each in families]), 2
                ),
            }
        )
    return rows


def run() -> None:
    scorer = runpy.run_path(str(SHARED / "tools" / "score_sensors.py"))
    print_table("False findings", false_findings(scorer))
    days = scorer["score_daily_cycle"](MONITORING)
    print_table(
        "Daily cycles",
        [{"case": case, "beyond chance": hits, "trials": n} for case, (hits, n) in days.items()],
    )
    sets = pd.DataFrame(scorer["score_stock_sets"](MONITORING)).T.reset_index(names="prices")
    print_table("The 40 best disjoint pairs and triples of stocks", sets.to_dict("records"))
    print_table("Groups of five stocks at θ = 0.25", stock_groups(scorer))
