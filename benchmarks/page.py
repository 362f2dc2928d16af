"""The dashboard in Chromium: slider to paint beside a plain page, a drag, a drop, and start-up."""

import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.measure import SHARED, Timing, print_table
from tests.browser.driver import Dashboard, launch, serving

STARS = SHARED / "data" / "folded_stars" / "folded_stars.npz"

# Both pages are timed alike: from the key to the first frame after plotly has drawn new curves.
WATCH = """() => {
    const plot = document.querySelector("#curves .js-plotly-plot");
    const count = () => plot.data[0].meta?.ids.length ?? plot.data.length;
    window.paints = [];
    for (const type of ["keydown", "pointerdown", "pointerup"]) {
        addEventListener(type, (event) => (window[type] = event.timeStamp), true);
    }
    plot.on("plotly_afterplot", () => {
        const curves = count();
        requestAnimationFrame(() => setTimeout(() => {
            if (curves !== paints.at(-1)?.curves) paints.push({ curves, at: performance.now() });
            window.onPaint?.();
        }));
    });
    window.painted = (curves) => new Promise((resolve) => {
        window.onPaint = () => paints.at(-1)?.curves === curves && resolve(paints.at(-1).at);
        onPaint();
    });
}"""


def run() -> None:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        sliders(browser)
        drag(browser)
        drop(browser)
    start_up()


def sliders(browser) -> None:
    cases = {
        "the next k near 100, worked out while idle": (98, [1] * 7),
        "a jump of 10 near 100, searched on demand": (67, [10] * 7),
        "1,000 curves, cached": (1000, [-1, 1] * 2),
    }
    with _plain(browser) as plain:
        theirs = [_steps(plain, *case) for case in cases.values()]
    ours = []
    with serving(STARS) as link:
        for k, steps in cases.values():
            page = Dashboard(browser, link).open(k=k, theta=0.8)
            if k == 1000:
                page.type("k", 999).type("k", 1000)
            page.page.evaluate(WATCH)
            ours.append(_steps(page, k, steps, page.settle))
            _check_members(page)
            page.context.close()
    rows = [
        {
            "case": case,
            "plain page ms": round(1000 * slow.median),
            "corrset ms": round(1000 * quick.median),
            "corrset p95 ms": round(1000 * quick.p95),
            "times as fast": round(slow.median / quick.median, 1),
        }
        for case, slow, quick in zip(cases, theirs, ours, strict=True)
    ]
    print_table("Slider to paint on folded_stars (median)", rows)


def drag(browser) -> None:
    rows = []
    with serving(STARS) as link:
        dashboard = Dashboard(browser, link).open(k=40, theta=0.8)
        page = dashboard.page
        page.evaluate(WATCH)
        for pixels in (150, -141, 133):
            thumb = page.locator("#k [role=slider]").bounding_box()
            x, y = thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] / 2
            page.mouse.move(x, y)
            page.mouse.down()
            start = time.perf_counter()
            while (share := (time.perf_counter() - start) / 2) < 1:
                page.mouse.move(x + share * pixels, y)
                time.sleep(1 / 120)
            page.mouse.up()
            k = int(page.locator("#k [role=slider]").get_attribute("aria-valuenow"))
            lag = page.evaluate("async (k) => (await painted(k)) - pointerup", k)
            during = "paints.filter(({ at }) => at > pointerdown && at <= pointerup).length"
            rows.append(
                {
                    "to k": k,
                    "updates": page.evaluate(during),
                    "settles after ms": round(max(lag, 0)),
                }
            )
            _check_members(dashboard.settle())
        dashboard.context.close()
    print_table("A 2 s drag of k on folded_stars", rows)


def drop(browser) -> None:
    with tempfile.TemporaryDirectory() as folder, serving() as link:
        path, stars = Path(folder, "stars.tsv"), np.load(STARS)
        np.savetxt(
            path,
            np.column_stack([stars["y"], stars["X"]]),
            ["%d"] + ["%.7f"] * stars["X"].shape[1],
            "\t",
        )
        page = Dashboard(browser, link).open()
        start = time.perf_counter()
        page.choose_files(path).until("View.now.data !== 'stars' && View.facts.settled")
        seconds = time.perf_counter() - start
        row = {"MB": round(path.stat().st_size / 1e6), "seconds": round(seconds, 1)}
        print_table(
            "From choosing a text file to its answer", [row | {"headline": page.text("#headline")}]
        )
        page.context.close()


def start_up() -> None:
    rows = []
    for name, arguments in {"the built-in example": [], "folded_stars": [STARS]}.items():
        seconds = []
        for _ in range(3):
            start = time.perf_counter()
            with serving(*arguments):
                seconds.append(time.perf_counter() - start)
        rows.append({"data": name, "seconds": round(Timing.of(seconds).median, 1)})
    print_table("`corrset serve` until /healthz says 200 (median of 3)", rows)


@contextmanager
def _plain(browser):
    command = [sys.executable, "-m", "benchmarks.plain_page", STARS]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            plain = Dashboard(browser, server.stdout.readline().strip())
            plain.page.goto(plain.link)
            plain.until("document.querySelector('#curves .js-plotly-plot')?.data?.length")
            plain.page.evaluate(WATCH)
            yield plain
            plain.context.close()
        finally:
            server.terminate()


def _steps(dashboard: Dashboard, k: int, steps: list[int], rest=lambda: None) -> Timing:
    """Move the slider from `k` by each step in turn, from a page at rest."""
    page, seconds = dashboard.page, []
    slider = page.locator("#k [role=slider]")
    if int(slider.get_attribute("aria-valuenow")) != k:
        page.evaluate("(k) => (dash_clientside.set_props('k', { value: k }), painted(k))", k)
    for step in steps:
        rest()
        page.wait_for_timeout(100)
        k += step
        slider.press({1: "ArrowRight", -1: "ArrowLeft", 10: "PageUp"}[step])
        seconds.append(page.evaluate("async (k) => (await painted(k)) - keydown", k) / 1000)
    rest()
    return Timing.of(seconds)


def _check_members(dashboard: Dashboard) -> None:
    """The curves drawn must reach the correlation in the headline, recomputed here."""
    stars = np.load(STARS)
    ids = stars["id"].astype(str) if "id" in stars else np.arange(len(stars["X"])).astype(str)
    weakest = np.corrcoef(stars["X"][np.isin(ids, dashboard.drawn)].astype(float)).min()
    claimed = float(dashboard.text("#headline").partition("≥")[2].split()[0])
    assert abs(weakest - claimed) < 1e-4, (weakest, claimed)
