"""Nothing that the user did is lost."""

from tests.callbacks.client import wide_table


def test_back_and_forward_go_through_the_views(shapes):
    views = [(shapes.drawn, shapes.view("data"))]
    for _ in range(3):
        shapes.page.locator("#k [role=slider]").press("ArrowRight")
    views.append((shapes.settle("View.now.k === 15").drawn, shapes.view("data")))
    shapes.page.evaluate("Opening.switchTo('plant')")
    views.append((shapes.settle("View.now.data === 'plant'").drawn, "plant"))

    shapes.page.go_back()
    assert (shapes.settle("View.now.data !== 'plant'").drawn, shapes.view("data")) == views[1]
    while shapes.view("k") != 12:
        before = shapes.view("k")
        shapes.page.go_back()
        shapes.settle(f"View.now.k !== {before}")
    assert (shapes.drawn, shapes.view("data")) == views[0]
    shapes.page.go_forward()
    assert len(shapes.settle("View.now.k > 12").drawn) > 12


def test_corrected_options_survive_switching_and_a_new_catalogue(visit, tmp_path):
    wide_table(list("abcde")).to_csv(tmp_path / "five.csv", index=False)
    page = visit(data="plant", tab="data").choose_files(tmp_path / "five.csv")
    page.settle("View.now.data !== 'plant'").page.locator("#option-read-timezone").fill(
        "Asia/Tokyo"
    )
    page.click("Apply").settle("View.now.read.timezone")

    for name in ("five.csv", "Simulated plant sensors", "five.csv"):
        page.page.locator("#dataset-list").get_by_text(name).click()
        assert page.settle("!Opening.candidate").text("#data-name") == name
        assert page.view("read") == ({"timezone": "Asia/Tokyo"} if name == "five.csv" else {})

    for word in ("older", "newer"):
        (tmp_path / "catalog.csv").write_text(
            f"id,{word}\n" + "".join(f"{id_},x\n" for id_ in "abcde")
        )
        before = page.view("data")
        with page.page.expect_file_chooser() as chooser:
            page.click("Add a catalogue or more files…")
        chooser.value.set_files(tmp_path / "catalog.csv")
        assert word in page.settle(f"View.now.data !== '{before}'").text("#understood")
        assert page.page.locator("#option-read-timezone").input_value() == "Asia/Tokyo"


def test_a_slow_drop_can_be_cancelled_and_never_takes_over(visit, tmp_path):
    for name in ("slow", "later"):
        wide_table(list("abc")).to_csv(tmp_path / f"{name}.csv", index=False)
    page, held = visit(data="plant", tab="data"), []
    page.page.route("**/uploads/*slow.csv*", lambda route: held.append(route))
    page.choose_files(tmp_path / "slow.csv").page.get_by_role("button", name="Cancel").click()
    assert not page.page.locator("[data-panel=open]").is_visible()

    page.choose_files(tmp_path / "slow.csv").choose_files(tmp_path / "later.csv")
    page.settle("View.now.data !== 'plant'").page.unroute_all(behavior="ignoreErrors")
    assert page.settle().text("#data-name") == "later.csv"
    assert "slow.csv" not in page.text("#dataset-list")


def test_each_of_many_exclusions_can_be_taken_back_by_itself(shapes):
    excluded = []
    for _ in range(5):
        excluded.append(shapes.drawn[0])
        shapes.click("Exclude")
    shapes.page.get_by_text("5 excluded").click()
    shapes.click(f"{excluded[2]} excluded ×")
    assert shapes.view("exclude") == excluded[:2] + excluded[3:]
    assert shapes.click("Take back all 4").view("exclude") == []
