"""Each core lesson, run in JupyterLab, with every control moved."""

from playwright.sync_api import expect


def test_start_here(open_lesson):
    lesson = open_lesson("00_start_here")
    builder = lesson.widget(0)
    builder.choose("Is it", "Biscoe")
    builder.shows("“island = Biscoe?” would give")
    builder.press("Ask it")
    expect(builder.root.locator(".node")).to_have_count(3)
    builder.node("n1").click()
    builder.choose("Column", "bill_depth_mm")
    builder.shows("“bill_depth_mm <=")
    builder.slide("Threshold", "Home")
    builder.shows("(1 row)")
    builder.press("Ask it")
    expect(builder.node("n1")).to_contain_text("bill_depth_mm")
    builder.press("Undo")
    expect(builder.root.locator(".node")).to_have_count(3)
    builder.tick("Let the computer finish")
    expect(builder.root.get_by_role("row", name="your tree")).to_contain_text("100.0%")

    widget = lesson.widget(1)
    widget.shows("4 leaves; 96.4% of these rows right")
    widget.slide("Depth", "ArrowLeft")
    widget.shows("2 leaves; 78.7%")
    expect(widget.root.locator(".node:visible")).to_have_count(3)
    expect(widget.node("n1")).to_have_accessible_name("208 rows: 144 | 1 | 63 Adelie")
    widget.node("n0").click()
    widget.shows("gini after the split")
    widget.choose("Criterion", "entropy")
    widget.node("n1").focus()
    lesson.page.keyboard.press("Enter")
    widget.shows("Why it is a leaf: stopped by max_depth=1")
    widget.shows("The entropy of 208 rows")
    widget.slide("Depth", "ArrowRight")
    widget.shows("entropy after the split")
    assert lesson.overflowing() == []


def test_entropy(open_lesson):
    lesson = open_lesson("01_entropy")
    bag = lesson.widget(0)
    bag.shows("= 0.940")
    dot = bag.root.locator("svg > circle")
    before = dot.get_attribute("cx")
    bag.slide("triangles", *["ArrowRight"] * 4)
    bag.shows("0.500 + 0.500 = 1.000")
    assert float(dot.get_attribute("cx")) < float(before)
    bag.slide("squares", *["ArrowRight"] * 9)
    bag.shows("= 1.585")
    bag.choose("Criterion", "gini")
    bag.shows("= 0.667")
    for name in "circles", "triangles", "squares":
        bag.slide(name, "Home")
    bag.shows("The bag is empty")
    bag.slide("circles", "ArrowRight")
    expect(bag.root.get_by_role("alert")).to_have_count(0)
    bag.shows("1 item")

    own = lesson.widget(1)
    own.shows("= 0.678")
    own.slide("yes", *["ArrowLeft"] * 3)
    own.slide("no", "ArrowRight")
    own.shows("f([6, 6]) = 0.707")
    own.choose("Criterion", "entropy")
    own.shows("= 1.000")
    assert lesson.overflowing() == []


def test_splitting(open_lesson):
    lesson = open_lesson("02_splitting")
    weather = lesson.widget(0)
    weather.choose("Column", "humidity")
    weather.shows("gain = 0.940 − 0.788 = 0.152")
    weather.shows("humidity = high (7 rows)")
    weather.choose("Criterion", "gini")
    weather.shows("gain = 0.459 − 0.367 = 0.092")

    penguins = lesson.widget(1)
    penguins.slide("Threshold", "ArrowRight")
    penguins.shows("flipper_length_mm <= 204 (")
    penguins.drag_chart_left()
    penguins.shows("flipper_length_mm <= 173 (1 row)")
    penguins.press("Best threshold")
    penguins.shows("flipper_length_mm <= 206.5 (208 rows)")
    penguins.choose("Column", "island")
    penguins.shows("island = Biscoe (163 rows)")
    assert lesson.overflowing() == []


def test_id3(open_lesson, server):
    lesson = open_lesson("03_id3_lenses")
    stepper = lesson.widget(0)
    expect(stepper.nodes("waiting")).to_have_count(2)
    stepper.press("Next")
    stepper.shows("Node #1 holds 12 rows and becomes a leaf (pure): no lenses")
    stepper.press("Next")
    stepper.shows("The best question is: astigmatic?")
    stepper.choose("Arithmetic of", "age")
    stepper.shows("= 0.221")
    stepper.press("Back")
    stepper.shows("Step 2 of 15")
    lesson.page.keyboard.press("Enter")
    stepper.shows("Step 1 of 15")
    stepper.slide("Step", "End")
    stepper.shows("Step 15 of 15")
    expect(stepper.nodes("unborn")).to_have_count(0)
    stepper.choose("Criterion", "misclassification")
    stepper.node("n3").click()
    stepper.shows("It ties with prescript?")

    melons = lesson.widget(1)
    melons.press("Next")
    melons.shows("The best question is: root?")
    melons.choose("Criterion", "gain ratio")
    melons.shows("The best question is: surface?")
    assert (server.folder / "lenses_tree.json").exists()
    assert lesson.overflowing() == []


def test_cart(open_lesson):
    lesson = open_lesson("04_cart")
    widget = lesson.widget()
    widget.root.locator('.region[data-key="n4"]').click()
    expect(widget.node("n4")).to_have_attribute("data-selected", "")
    widget.shows("and bill_length_mm > 43.35 then species = Chinstrap (63/5)")
    widget.node("n3").click()
    expect(widget.root.locator(".region[data-selected]")).to_have_attribute("data-key", "n3")
    widget.slide("Depth", "ArrowLeft")
    expect(widget.root.locator(".region")).to_have_count(2)
    widget.choose("Up", "flipper_length_mm")
    widget.shows("Choose two different columns")
    widget.choose("Across", "bill_depth_mm")
    expect(widget.root.get_by_role("alert")).to_have_count(0)
    expect(
        widget.root.get_by_label("Chart of flipper_length_mm against bill_depth_mm")
    ).to_be_visible()
    widget.choose("Criterion", "entropy")
    expect(widget.root.locator(".treelab-tree")).to_have_accessible_name(
        "CART tree for species, by entropy: 333 rows, 2 leaves, depth 1"
    )
    assert lesson.overflowing() == []


def test_pruning(open_lesson):
    lesson = open_lesson("05_pruning")
    small = lesson.widget(0)
    small.slide("Minimum gain", *["ArrowRight"] * 8)
    small.shows("Grown, then pruned: 7 leaves")
    small.shows("Stopped early: 1 leaf")
    small.slide("Minimum gain", *["ArrowRight"] * 12)
    small.shows("Grown, then pruned: 4 leaves")
    expect(small.node("n2")).to_have_attribute("data-state", "cut")
    expect(small.node("n10")).to_have_css("opacity", "0.16")
    small.choose("Criterion", "gini")
    small.shows("0.500")

    large = lesson.widget(1)
    places = "nodes => nodes.map(node => node.firstElementChild.getAttribute('d'))"
    before = large.root.locator(".node").evaluate_all(places)
    large.slide("Alpha", "ArrowRight")
    large.shows("135 leaves. Accuracy: 90.4% on training rows, 76.1% on validation rows")
    large.slide("Depth", "Home", "ArrowRight")
    large.shows("2 leaves. Accuracy: 78.2% on training rows, 77.6% on validation rows")
    large.shows("unpruned")
    expect(large.nodes("cut")).to_have_count(2)
    assert large.root.locator(".node").evaluate_all(places) == before

    large.slide("Depth", "End")
    large.node("n6").click()
    expect(large.root.locator(".node")).to_have_count(len(before) + 2)
    large.press("Fold the tree")
    expect(large.root.locator(".node")).to_have_count(len(before))
    large.choose("Criterion", "entropy")
    expect(large.root).not_to_contain_text("317 leaves")

    cells = lesson.n_cells
    large.slide("Alpha", "d", "d")  # In JupyterLab's command mode this deletes a cell.
    assert lesson.n_cells == cells
    large.slide("Alpha", "End", "ArrowLeft", "ArrowLeft", "ArrowRight")
    expect(large.root.locator('[data-slot="text"]')).to_contain_text("2 leaves.")
    expect(large.root.get_by_role("slider", name="Alpha")).to_be_focused()
    lesson.page.keyboard.press("Shift+Enter")  # This one is still JupyterLab's.
    expect(lesson.page.locator(".jp-Cell.jp-mod-active")).to_contain_text("What to notice")
    lesson.wait_until_idle()
    assert lesson.overflowing() == []


def test_missing_data(open_lesson):
    lesson = open_lesson("06_missing_data")
    case = lesson.widget(0)
    expect(case.nodes("lit")).to_have_count(3)
    case.type("pages_viewed", "")
    expect(case.node("n3").locator(".badge")).to_have_text("0.6")
    expect(case.node("n7").locator(".badge")).to_have_text("0.4")
    case.type("pages_viewed", "many")
    case.shows('Column "pages_viewed" takes numbers, not "many"')
    case.type("pages_viewed", "18 to 20")
    case.shows("Prediction: Basic")
    case.type("pages_viewed", "20 to 25")
    case.choose("read_faq", "unknown")
    expect(case.node("n8").locator(".badge")).to_have_text("0.2")
    case.choose("location", "UK")
    case.choose("referrer", "slashdot")
    case.shows("Prediction: None")

    titanic = lesson.widget(1)
    titanic.type("age", "5")
    titanic.shows("Prediction: survived")
    titanic.type("sibsp", "4")
    titanic.shows("Prediction: died")
    titanic.type("parch", "1")
    titanic.choose("pclass", "1st")
    titanic.choose("sex", "female")
    titanic.shows("survived (144/5)")
    assert lesson.overflowing() == []


def test_regression(open_lesson):
    lesson = open_lesson("07_regression_trees")
    widget = lesson.widget()
    steps = widget.root.locator('[data-slot="steps"] polyline')
    assert len(steps.get_attribute("points").split()) == 2 * 4
    widget.slide("Depth", "ArrowRight")
    widget.shows("8 leaves. Mean squared error: 16.709 on training rows, 16.669 on validation")
    assert len(steps.get_attribute("points").split()) == 2 * 8
    expect(widget.nodes("cut")).to_have_count(8)
    widget.choose("Column", "acceleration")
    widget.shows("8 leaves. Mean squared error: 44.247")
    widget.slide("Fewest rows in a leaf", "End")
    widget.shows("4 leaves.")
    assert lesson.overflowing() == []
