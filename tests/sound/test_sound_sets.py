"""Sound files are sets like any other."""

import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gak
from gak.cli import main
from gak.datasets import DataError, read_bytes
from gak.sound import files
from tests.sound.signals import VOWELS, as_file, vowel

WORD = as_file(vowel())


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in VOWELS:
        Path("words", name).mkdir(parents=True)
        for take, (seconds, pitch) in enumerate([(0.3, 110), (0.4, 130), (0.5, 120)]):
            samples = vowel(name, seconds=seconds, pitch=pitch)
            Path("words", name, f"{take}.wav").write_bytes(as_file(samples))
    quiet = np.pad(vowel("ua", 48_000, 0.45) / 20, 30_000)
    Path("new.flac").write_bytes(as_file(np.outer(quiet, [1, 1]), 48_000, "PCM_24", "FLAC"))


def test_a_folder_of_sounds_is_a_set_whose_recipe_runs(recwarn):
    data = gak.load("words")
    assert data.labels.tolist() == ["ai"] * 3 + ["iu"] * 3 + ["ua"] * 3
    assert data.rate == pytest.approx(100) and data.series[0].shape[1] == 13
    assert repr(data.recipe) == "gak.load(source).mfcc()"
    again = eval(repr(data.recipe), {"gak": gak, "source": "words"})
    np.testing.assert_array_equal(again.series[4], data.series[4])
    assert not recwarn


@pytest.mark.parametrize("suffix", [".npz", ".csv"])
def test_a_saved_set_of_sounds_trains_a_model_that_takes_sounds(suffix):
    gak.load("words").save(f"set{suffix}")
    data = gak.load(f"set{suffix}")
    assert data.preparation == gak.load("words").preparation
    gak.AutoClassifier().fit(data).save("model.npz")
    assert gak.load_model("model.npz").label("new.flac")["predicted"].tolist() == ["ua"]


def test_a_model_takes_files_frames_and_timed_samples_but_no_bare_ones():
    data = gak.load("words")
    model = gak.AutoClassifier().fit(data.z_normalise())
    assert model.predict([x.copy() for x in data.series]).tolist() == data.labels.tolist()
    samples = vowel("iu", 16_000)
    timed = gak.Dataset([samples], times=[5 + np.arange(len(samples)) / 16_000])
    assert model.predict(timed).tolist() == ["iu"]
    with pytest.raises(ValueError, match="A sound needs times in seconds"):
        model.predict([samples])


def test_samples_of_ones_own_give_the_frames_of_their_file():
    samples = np.pad(vowel(rate=44_100), 5000)
    own = gak.Dataset([samples], times=[np.arange(len(samples)) / 44_100]).mfcc()
    from_file = read_bytes("a.wav", as_file(samples, 44_100, "DOUBLE"))
    np.testing.assert_allclose(own.series[0], from_file.series[0], atol=1e-3)
    np.testing.assert_allclose(own.times[0], from_file.times[0])
    assert own.recipe.grid is None


def talk():
    """Words at 1, 2, 3, … seconds."""
    said = ["ai", "ua", "iu", "ai", "iu", "ua", "iu"]
    pieces = [np.zeros(16_000)]
    for at, name in enumerate(said):
        word = vowel(name, 16_000, 0.35 + 0.03 * at, 105 + 5 * at)
        pieces.append(np.pad(word, (0, 16_000 - len(word))))
    Path("talk.wav").write_bytes(as_file(np.concatenate(pieces), 16_000))


def test_find_gives_a_words_times_in_its_file():
    talk()
    found = gak.find("new.flac", "talk.wav").sort_values("start")
    np.testing.assert_allclose(found[["start", "end"]], [[2, 2.38], [6, 6.5]], atol=0.06)


@pytest.mark.slow
def test_the_commands_take_sounds(capsys):
    talk()
    assert main(["classify", "words", "new.flac", "-o", "labels.csv"]) == 0
    assert pd.read_csv("labels.csv")["predicted"].tolist() == ["ua"]
    assert main(["find", "new.flac", "talk.wav", "-o", "found.csv"]) == 0
    assert sorted(pd.read_csv("found.csv")["start"].round()) == [2, 6]
    assert main(["fit", "words", "-o", "model.npz"]) == main(["info", "model.npz"]) == 0
    assert "each sound is resampled" in capsys.readouterr().out
    assert main(["report", "words", "-o", "report.html"]) == 0
    assert "mel-frequency" in Path("report.html").read_text("utf-8")


def test_sounds_and_tables_make_no_set_together():
    Path("words/ai/0.txt").write_text("what was said")
    Path("words/speakers.csv").write_text("name,age\na,30\n")
    data = gak.load("words")
    assert len(data.series) == 9 and "ai/0.txt, speakers.csv" in data.notes[0]

    Path("walks").mkdir()
    for name in "ab":
        Path(f"walks/{name}.csv").write_text("time,x\n0,1\n1,3\n2,2\n")
        Path(f"walks/{name}.wav").write_bytes(WORD)
    data = gak.load("walks")
    assert data.channel_names == ("x",) and "a.wav, b.wav" in data.notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (as_file(np.zeros(8000)), "The sound is silent"),
        (as_file(np.full(8000, 0.2)), "The sound is silent"),
        (as_file(np.random.default_rng(0).integers(-1, 2, 8000, np.int16)), "The sound is silent"),
        (as_file(vowel()[:100]), "too short: it lasts 0.01"),
        (as_file(np.zeros(0)), "too short"),
        (as_file(vowel(), 1000), "needs 4,000 to 384,000 samples a second"),
        (as_file(np.r_[vowel(), np.nan], subtype="FLOAT"), "not numbers"),
        (WORD[: len(WORD) // 2], "damaged: it ends after 49%"),
        (WORD[:30], "not a readable WAV or FLAC"),
        (b"time,x\n0,1\n", "not a readable WAV or FLAC"),
        (as_file(vowel(seconds=2), format="FLAC")[:9000], "not a readable WAV or FLAC"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_sound_is_named_with_its_cause(content, message):
    Path("words/iu/bad.wav").write_bytes(content)
    with pytest.raises(DataError, match=f"bad.wav: .*{message}"):
        gak.load("words")


def test_an_overlong_sound_is_refused_by_its_header():
    content = as_file(np.zeros(4000 * (files.MAX_SECONDS + 1), np.int16), 4000, format="FLAC")
    with pytest.raises(DataError, match=r"lasts 601 seconds.* limit is 600"):
        read_bytes("long.flac", content)


def test_a_streamed_file_that_states_no_size_is_whole():
    streamed = WORD[:4] + b"\xff" * 4 + WORD[8:40] + b"\xff" * 4 + WORD[44:]
    expected = read_bytes("a.wav", WORD).series[0]
    np.testing.assert_array_equal(read_bytes("a.wav", streamed).series[0], expected)


def test_a_damaged_archive_and_options_for_tables_are_refused():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("a.wav", WORD)
    content = bytearray(Path("a.zip").read_bytes())
    content[500] ^= 1
    with pytest.raises(DataError, match="CRC"):
        read_bytes("a.zip", bytes(content))
    for option in ({"rate": 8000}, {"label": "x"}):
        with pytest.raises(DataError, match="does not apply to a sound file"):
            gak.load("new.flac", **option)


def test_a_model_of_whole_sounds_labels_windows():
    talk()
    model = gak.AutoClassifier().fit(gak.load("words"))
    assert model.label("talk.wav", window="0.4s")["predicted"].iloc[[0, 5]].tolist() == ["ai", "iu"]


def test_a_loud_utterance_changes_no_other():
    quiet = np.pad(vowel() / 10, 4000)
    alone = read_bytes("a.wav", as_file(quiet, subtype="FLOAT"))
    both = read_bytes("a.wav", as_file(np.r_[quiet, vowel("iu")], subtype="FLOAT"))
    assert both.times[0][0] == alone.times[0][0]
    np.testing.assert_allclose(both.series[0][:38], alone.series[0][:38], atol=1e-6)


def test_a_word_is_found_where_nothing_else_is_said():
    takes = [np.pad(vowel("ua", pitch=pitch), 2000) for pitch in (100, 110, 130, 140)]
    Path("talk.wav").write_bytes(as_file(np.concatenate(takes)))
    assert len(gak.find("new.flac", "talk.wav")) == 4


def test_a_voicemail_that_cannot_be_sought_in_is_read():
    assert len(read_bytes("a.wav", as_file(vowel(), subtype="GSM610")).series[0]) > 35


def test_another_format_must_be_converted_and_is_never_just_left_out():
    Path("words/ai/0.m4a").write_bytes(b"the original of 0.wav")
    assert len(gak.load("words").series) == 9
    Path("words/ai/x.MP3").write_bytes(b"a take of its own")
    for source in ("words", "words/ai/x.MP3"):
        with pytest.raises(DataError, match=r"x\.MP3 is a sound .* Convert it to WAV"):
            gak.load(source)
