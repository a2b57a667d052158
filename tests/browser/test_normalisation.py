"""Raw against scaled, in a real browser."""

BOSTON = (
    "/normalisation?source=upload&target=13&features=0,1,2,3,4,5,6,7,8,9,10,11,12"
    "&keep_column=13&keep_value=50&test_percent=20&split_seed=666"
)


def test_the_rate_redraws_while_it_is_dragged_and_one_rate_breaks_the_raw_side(tab):
    tab.open("/normalisation")
    tab.shows("Raw, zoomed")
    tab.page.get_by_role("slider", name="Learning rate", exact=True).hover()
    tab.page.mouse.down()
    with tab.redraw():
        tab.page.mouse.move(100, 330, steps=3)
    tab.page.mouse.up()
    with tab.redraw():
        tab.page.get_by_text("One rate for both").click()
    tab.shows("Only the scaled side gets there")
    with tab.redraw():
        tab.page.get_by_role("button", name="Give each side its own rate").click()
    tab.shows("times as fast")


def test_the_boston_comparison_can_be_typed_in(tab, shared_data):
    tab.open(BOSTON, player=False)
    tab.upload("boston.csv", (shared_data / "boston.csv").read_bytes())
    tab.shows("Training rows: 392")
    tab.page.wait_for_selector("[data-run]")
    with tab.redraw():
        tab.type("Learning rate: type a value", "0.01")
    with tab.redraw():
        tab.type("Raw side's rate", "1e-6")
    tab.unfold("More settings")
    tab.select("Stop rule", "Loss rule")
    for words in ("step 1,000,000", "test rows, R² = 0.754", "step 4,566", "test rows, R² = 0.813"):
        tab.shows(words)
