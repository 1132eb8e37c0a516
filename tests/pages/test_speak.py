"""The Speak page without a microphone. The browser's tests have one."""

import io
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import gak
from gak.datasets import DataError, digest, read_bytes
from gak.speech.words import Take, Words, sample, synthesised
from tests.pages.driver import another_tab, press, run, session_of, texts, visit
from tests.pages.test_extremes import MARKUP
from tests.sound.signals import as_file, vowel

HISS = as_file(np.random.default_rng(0).normal(0, 0.1, 4000))


def board(app):
    return session_of(app).work.words


def counts(app):
    return {name: len(takes) for name, takes in board(app).examples.classes.items()}


def answer(app):
    return app.subheader[0].value


def drop(app, label, *contents):
    zone = next(each for each in app.file_uploader if each.label.startswith(label))
    files = [(f"take{at}.wav", content, "audio/wav") for at, content in enumerate(contents)]
    zone.set_value(files if len(files) > 1 else files[0])
    return run(app)


def test_the_samples_make_the_point_without_a_microphone():
    app = visit("Speak")
    assert answer(app) == "It is like: maybe" and "speech synthesiser" in texts(app.caption)
    assert len(app.get("audio")) == 2
    assert answer(press(app, "A quick")) == "It is like: yes"
    assert answer(press(app, "“Orchestra")) == "Like none of the words"


def test_a_new_word_is_taught_recognised_and_undone():
    app = visit("Speak")
    app.text_input(key="new_class").set_value(MARKUP[0][:30])
    press(app, "Add a class")
    name = list(counts(app))[-1]
    assert answer(drop(app, "One word", as_file(vowel("iu")))) == "Like none of the words"
    app.button(key=f"teach_{name}").click()
    assert answer(run(app)).startswith("Learnt")
    drop(app, "One word", as_file(vowel("iu", 48_000, 0.5), 48_000))
    assert texts(app.subheader[:1]) == f"It is like: {name}"
    assert counts(visit("Speak", another_tab(app)))[name] == 1
    assert name not in counts(visit("Speak"))
    assert answer(press(app, "Undo")) == "Like none of the words"


def test_several_files_are_one_change_and_a_bad_one_changes_nothing():
    app = visit("Speak")
    app.selectbox(key="word_of_files").set_value("no")
    run(app)
    drop(app, "A WAV", as_file(vowel()), as_file(np.zeros(8000)))
    assert "take1.wav: The sound is silent" in texts(app.warning) and counts(app)["no"] == 4
    assert counts(drop(app, "A WAV", as_file(vowel()), HISS))["no"] == 6
    assert counts(press(app, "Undo"))["no"] == 4
    drop(app, "One word", as_file(vowel(seconds=5)))
    assert "lasts 5.0 seconds" in texts(app.warning) and answer(app) == "It is like: maybe"


@pytest.mark.parametrize(
    ("query", "verdict", "finding"),
    [
        ({"sigma": 0.001}, "It is like: maybe", "one alignment"),
        ({"sigma": 1}, "It is like: maybe", "several links"),
        ({"sigma": 1000}, "It is like", "several links"),
        ({"T": 2}, "No example is in reach", "no alignment exists unless T is above"),
        ({"T": 40}, "It is like: maybe", "several links"),
    ],
)
def test_the_words_fit_the_sliders(query, verdict, finding):
    app = visit("Speak", **query)
    assert answer(app).startswith(verdict) and finding in texts(app.markdown)


def test_it_can_forget_every_word_and_learn_a_single_one():
    app = visit("Speak")
    for _ in range(3):
        press(app, "Clear")
    assert "knows nothing" in texts(app.info)
    press(drop(app, "One word", HISS), "yes")
    assert answer(app) == "Learnt: yes" and not app.error


def test_the_saved_file_is_the_set_that_other_pages_show():
    words = synthesised().taught("no", Take.of(as_file(vowel(rate=96_000), 96_000)))
    loaded = read_bytes("words.zip", words.saved())
    assert digest(replace(loaded, reading=None)) == digest(words.dataset)


def test_any_names_come_back_from_the_saved_file():
    names = ["a/b", "a%2Fb", "..", ".hidden", "train", "meta", "Ja", "ja", "ça?"]
    words = Words({name: (sample("quick_yes"),) for name in names})
    assert sorted(Words.opened("words.zip", words.saved()).classes) == sorted(names)
    assert not any(".." in path.split("/") for path in words.files)


def test_a_zip_without_folders_of_sounds_is_refused():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a.wav", HISS)
    with pytest.raises(DataError, match="a folder of WAV or FLAC files for each word"):
        Words.opened("a.zip", buffer.getvalue())


@pytest.mark.parametrize("page", ["Start", "Data", "Gram spectra", "Classify", "Cluster"])
def test_the_words_are_a_set_on_other_pages(page):
    app = visit(page, set="words")
    assert app.get("plotly_chart") and not app.error


def test_the_synthesised_words_are_known_in_a_new_voice():
    data = synthesised().dataset
    is_tested = np.arange(12) % 4 == 0
    model = gak.AutoClassifier().fit(data.select(~is_tested))
    assert model.score(data.select(is_tested), data.labels[is_tested]) == 1
