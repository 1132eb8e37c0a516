"""The Draw page without a pen. The browser's tests have one."""

import pytest

import gak
from gak.datasets import to_bytes
from gak.drawing.drawings import Drawings
from gak.drawing.strokes import stroke_of
from gak.teaching.examples import MAX_EXAMPLES
from tests.pages.driver import (
    another_tab,
    numbers_of,
    press,
    query_of,
    run,
    session_of,
    texts,
    upload_set,
    visit,
)
from tests.pages.test_extremes import FAST_TABS, MARKUP, assert_answers, worked_through
from tests.tracks import scribble, track


def board(app):
    return session_of(app).work.drawings


def counts(app):
    return {name: len(strokes) for name, strokes in board(app).examples.classes.items()}


def draw(app, points):
    board(app).take(stroke_of(points))
    return run(app).subheader[0].value


def add_class(app, name):
    app.text_input(key="new_class").set_value(name)
    return press(app, "Add a class")


def test_a_correction_teaches_and_can_be_corrected_and_undone(offered):
    app = visit("Draw")
    assert draw(app, scribble()) == "Like nothing that I know"
    assert press(app, "zigzag").subheader[0].value == "Learnt: zigzag"
    assert counts(press(app, "tick")) == {"circle": 8, "zigzag": 8, "tick": 9}
    assert draw(app, scribble()) == "It is like: tick"
    assert offered["probabilities"].set_index("class")["GA"]["tick"] > 0.9
    press(press(app, "Undo"), "Undo")
    assert app.subheader[0].value == "Like nothing that I know" and counts(app)["zigzag"] == 8


def test_the_switch_says_whether_place_and_size_count():
    app = visit("Draw")
    assert draw(app, track("tick") * (0.3, 0.3, 1)) == "It is like: tick"
    app.toggle(key="placed_widget").set_value(True)
    assert run(app).subheader[0].value == "Like nothing that I know"


def test_at_a_band_of_one_the_two_kernels_agree_and_the_text_says_so(offered):
    assert "hardly notices" in texts(visit("Draw").markdown)
    assert "the two are the same" in texts(visit("Draw", T=1).markdown)
    assert offered["probabilities"]["GA"].equals(offered["probabilities"]["Point by point"])
    assert "notices the pace too" in texts(visit("Draw", sigma=1000).markdown)


@pytest.mark.parametrize(
    ("name", "cause"), [(" ", "needs a name"), (" tick ", "already a class"), ("x" * 31, "1 to 30")]
)
def test_a_name_that_cannot_be_is_refused_and_nothing_is_lost(name, cause):
    app = visit("Draw")
    app.text_input(key="name_circle").set_value(name)
    assert cause in texts(run(app).warning) and counts(app) == {"circle": 8, "zigzag": 8, "tick": 8}


def test_names_stay_text():
    app = add_class(visit("Draw"), MARKUP[0])
    app.text_input(key="name_circle").set_value(MARKUP[1])
    assert MARKUP[1] in texts(run(app).subheader)
    written = [each.value for each in (*app.subheader, *app.info)]
    written += [each.label for each in app.button]
    assert not any(MARKUP[0] in text or MARKUP[1] in text for text in written)

    app.text_input(key="name_zigzag").set_value("<i>wave</i>")
    html = "".join(each.proto.body for each in run(app).get("html"))
    assert "&lt;i&gt;wave&lt;/i&gt;</th>" in html


def test_with_every_class_gone_the_pad_still_works_and_other_pages_say_why_they_cannot():
    app = visit("Draw")
    for label in ("Clear", "Remove") * 3:
        press(app, label)
    assert not counts(app) and "knows nothing yet" in texts(app.info) and not app.error
    assert "no drawings yet" in texts(visit("Classify", app, set="drawings").error)
    add_class(visit("Draw", app), "knot")
    draw(app, scribble())
    press(app, "knot")
    assert draw(app, scribble()) == "It is like: knot" and "no other class" in texts(app.caption)


def test_one_drawing_too_many_gets_a_message():
    app = visit("Draw")
    ticks = tuple(stroke_of(track("tick", seed)) for seed in range(MAX_EXAMPLES))
    board(app).examples = Drawings({"tick": ticks})
    draw(app, scribble())
    assert "room for 200 drawings" in texts(press(app, "tick").warning)


def open_drawings(app, data):
    app.file_uploader[0].set_value(("mine.npz", to_bytes(data, ".npz"), "application/zip"))
    return run(app)


def test_opening_a_file_replaces_the_drawings_unless_it_is_wrong():
    app = open_drawings(visit("Draw"), gak.generate("cbf"))
    assert "two channels" in texts(app.warning) and len(counts(app)) == 3
    mine = Drawings({"knot": (stroke_of(scribble()),)})
    assert counts(open_drawings(app, mine.dataset)) == {"knot": 1}
    assert len(counts(press(app, "Undo"))) == 3


def test_the_set_is_the_visitors_own_and_its_code_reads_the_saved_file(
    offered, tmp_path, monkeypatch
):
    app = visit("Draw")
    draw(app, scribble())
    visit("Gram spectra", press(app, "tick"), set="drawings")
    assert offered["gram"].shape == (25, 25)
    monkeypatch.chdir(tmp_path)
    board(app).examples.dataset.save("drawings.npz")
    assert numbers_of(app.code[0].value) == pytest.approx(offered["gram"])
    visit("Gram spectra", set="drawings")
    assert offered["gram"].shape == (24, 24)


@pytest.mark.parametrize(("page", "view"), FAST_TABS)
@pytest.mark.slow
def test_the_drawings_work_on_every_page(page, view):
    assert_answers(worked_through(page, view, set="drawings"), view)


@pytest.mark.parametrize("model", ["automatic", "sliders"])
def test_a_model_of_the_drawings_labels_their_saved_file(model):
    app = visit("Classify", set="drawings", view="new", model=model)
    upload_set(app, board(app).examples.dataset)
    for button in [each for each in app.button if "roughly" in each.label]:
        press(app, button.label)
    assert "Accuracy: 100.0%" in texts(app.markdown)


def test_teaching_leaves_the_set_of_the_other_pages():
    app = add_class(visit("Draw", set="Libras", znorm=1), "star")
    draw(app, scribble())
    assert counts(press(app, "star"))["star"] == 1
    assert query_of(app) == {"set": "Libras", "znorm": "1"}


def test_a_stroke_is_learnt_only_when_asked():
    app = add_class(visit("Draw"), "knot")
    draw(app, scribble())
    press(app, "knot")
    assert draw(app, track("tick")) == "It is like: tick"
    assert counts(app) == {"circle": 8, "zigzag": 8, "tick": 8, "knot": 1}


def test_a_late_click_reaches_no_other_class():
    app = visit("Draw")
    for key in ("clear_circle", "remove_circle"):
        late = another_tab(app)
        visit("Draw", late).button(key=key).click()
        app.button(key=key).click()
        run(app)
        run(late)
    assert counts(app) == {"zigzag": 8, "tick": 8}
    assert [box.value for box in app.text_input] == ["zigzag", "tick", ""]


@pytest.mark.parametrize(("page", "other"), [("Start", "Draw"), ("Draw", "Alignment")])
def test_sigma_and_the_band_neither_enter_nor_leave(page, other):
    app = visit(page, set="Libras", sigma=30, T=3)
    links = {link.proto.label: link.proto.query_string for link in app.sidebar.get("page_link")}
    assert links[other] == "set=Libras"
    assert links[page] == "set=Libras&sigma=30&T=3"


def test_one_example_is_enough_to_show_that_pace_does_not_matter():
    app = visit("Draw")
    board(app).examples = Drawings({"tick": (stroke_of(track("tick")),)})
    assert "hardly notices" in texts(run(app).markdown)
