"""Visits from beginning to end."""

import pandas as pd
import pytest

import corrset
from corrset.demo.stars import simulated_photometry, simulated_stars


def test_tuning_k_and_theta_past_the_last_full_set(visit):
    index = corrset.Index(simulated_stars())
    page = visit()
    assert page.drawn == index.find(100, 0.95).ids
    assert "proven best" in page.text("#headline")
    assert page.traces("heatmap", "trace.meta.ids.length")[0] > 2
    assert set(page.traces("heatmap", "trace.meta.ids")[0]) <= set(page.drawn)
    for part in ("#k", "#theta", "#m", "#headline", "#curves", "#heatmap"):
        box = page.page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 720

    assert page.nudge("k", "ArrowRight").drawn == index.find(101, 0.95).ids

    hashing = page.text("#hashing")
    page.nudge("m", "ArrowRight")
    assert f"m = {index.default_m(0.95) + 1}:" in page.text("#hashing") != hashing

    page.click_point("frontier", 40, 2.5).settle("View.now.k !== 101")
    assert len(page.drawn) == pytest.approx(40, abs=1)
    page.type("k", 40)
    best = index.find(40, 0.95).min_correlation
    page.type("theta", round(best - 1e-5, 6))
    while page.page.evaluate("View.now.theta") < best:
        assert len(page.drawn) == 40
        page.nudge("theta", "ArrowRight")
    largest = index.find(40, page.page.evaluate("View.now.theta"))
    assert page.drawn == largest.ids
    assert f"no set of {len(largest) + 1} reaches" in page.text("#headline")

    page.type("theta", 1)
    assert "No pair reaches" in page.text("#headline")
    assert page.drawn == []
    page.page.locator("#next-steps button").first.click()
    assert len(page.settle("View.now.theta < 1").drawn) >= 2


def test_dropping_light_curves_excluding_a_star_and_exporting(visit, tmp_path):
    photometry, catalog = simulated_photometry(count=90, visits=80)
    photometry.to_csv(tmp_path / "photometry.csv", index=False)
    catalog.to_csv(tmp_path / "catalog.csv", index=False)
    page = visit(data="plant").drop(tmp_path / "photometry.csv", tmp_path / "catalog.csv")
    page.settle("View.now.data !== 'plant'").type("k", 8)
    claim = corrset.Index(corrset.read(photometry, catalog)).find(8, 0.95).claim
    assert page.text("#headline").startswith(claim.finding)

    star = page.drawn[2]
    page.page.locator("#members").scroll_into_view_if_needed()
    page.page.locator("#members").get_by_text(star, exact=True).click()
    page.settle("View.now.member")
    period = catalog.set_index("id").loc[star, "period"]
    assert star in page.text("#detail-title")
    assert f"period {period:.5g}"[:-1] in page.text("#detail-title")
    assert page.traces("curves", "trace.meta?.ids")[-1] == [star]
    assert any(page.traces("detail", "trace.error_y?.visible"))
    top, bottom = page.page.evaluate("Graphs.plot('detail')._fullLayout.yaxis.range")[::-1]
    assert top < bottom

    page.click("Exclude")
    assert star not in page.drawn
    assert len(page.drawn) == 8
    exported = pd.read_csv(page.export("Members", "CSV"), dtype={"id": str})
    assert list(exported["id"]) == page.drawn
    assert "<svg" in page.export("Curves", "SVG").read_text()
    assert page.export("Heatmap", "PNG").read_bytes().startswith(b"\x89PNG")
    assert star in page.export("Reproduce", "Python").read_text()
    (report := tmp_path / "report.html").write_bytes(page.export("Report", "HTML").read_bytes())

    page.click("Copy link")
    elsewhere = visit(page.page.evaluate("navigator.clipboard.readText()"))
    assert elsewhere.drawn == page.drawn

    elsewhere.page.goto(report.as_uri())
    elsewhere.until("document.querySelectorAll('.js-plotly-plot').length >= 2")
    assert elsewhere.text("h1").endswith(f"proven best without {star}")
