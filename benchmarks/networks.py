"""Links and delays on real rivers and stocks, whose true networks are known or nearly."""

import runpy
import warnings

from benchmarks.measure import SHARED, print_table


def run() -> None:
    scorer = runpy.run_path(str(SHARED / "tools" / "score_sensors.py"))
    folder = SHARED / "data" / "monitoring"
    with warnings.catch_warnings(action="ignore"):
        stocks, rivers = scorer["score_stock_network"](folder), scorer["score_danube"](folder)
    clones = stocks.pop("links among clones")
    print_table("50 stocks, fitted on 628 days and scored on the next; mean of 3 samples", [stocks])
    print_table("Links among 20 simulated clones of the market's path", [clones])
    unrelated = rivers.pop("unrelated years")
    for kind, scores in rivers.items():
        print_table(f"31 Danube gauges with 30 reaches, {kind}; mean of 2 spans", [scores])
    print_table("12 gauges, each from other years", [unrelated])
