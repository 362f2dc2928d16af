"""Reading the plant's network."""

import numpy as np
import pandas as pd
import pytest

import corrset
from corrset.demo.plant import DELAYS, simulated_plant
from tests.browser.test_reading import TEXTS

LATE_LINK = ("reactor pressure", "vent flow")


@pytest.fixture(scope="module")
def fit():
    return corrset.estimate_precision(simulated_plant())


def test_a_clicked_link_shows_its_series_lined_up_on_the_first_screen(visit, fit):
    page = visit(data="plant", tab="network")
    assert page.text("#network-headline").startswith(f"{fit.link_count} links among")
    ids = page.traces("matrix", "trace.meta.ids")[0]
    page.click_point("matrix", *map(ids.index, LATE_LINK)).settle("View.now.partner")
    assert all(name in page.page.locator("#pair").text_content() for name in LATE_LINK)
    place = page.page.locator("#by-lag").bounding_box()
    assert place["y"] + place["height"] <= page.page.viewport_size["height"]

    # The browser is in another time zone, which must not move the readings.
    plant = simulated_plant()
    first = plant.readings.times[plant.readings.span(plant.ids.get_loc(LATE_LINK[1]))][0]
    drawn = pd.Timestamp(page.traces("pair", "trace.x[0]")[-1]).timestamp()
    assert first - drawn == pytest.approx(DELAYS[LATE_LINK[1]], abs=30)
    lags, heights = page.traces("by-lag", "[Array.from(trace.x), Array.from(trace.y)]")[0]
    assert lags[np.argmax(heights)] == pytest.approx(DELAYS[LATE_LINK[1]] / 60, abs=2)
    assert [
        words for words, _, is_cut in page.page.evaluate(TEXTS) if is_cut and " to " in words
    ] == []


def test_the_slider_and_the_typed_time_give_the_librarys_fit(visit, fit):
    page = visit(data="plant", tab="network").nudge("sparsity", "ArrowLeft")
    exact = fit.at(fit.path["penalty"].iloc[page.view("sparsity")])
    assert page.text("#penalty-text") == f"penalty {exact.penalty:g}"
    cell = page.page.locator("#edges [row-index='0'] [col-id=c2]")
    cell.scroll_into_view_if_needed()
    assert cell.inner_text() == f"{exact.edges()['partial_correlation'][0]:.3f}"

    page.click("best fit").page.locator("#end_at-box").fill("2024-03-06 12:00")
    page.press("Enter", "View.now.end_at")
    early = corrset.estimate_precision(simulated_plant(), between=(None, "2024-03-06 12:00"))
    assert f"{early.readings:,} readings" in page.text("#network-headline")
    page.nudge("span", "PageUp")
    assert page.view("end_at") == "2024-03-06 12:00"


def test_presenting_the_network_has_large_text(visit):
    page = visit(data="plant", tab="network", present="true", member=LATE_LINK[0])
    assert [text for text in page.page.evaluate(TEXTS) if text[1] < 16] == []
