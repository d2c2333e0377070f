"""The Python API. promises/test_installs.py compares it with the commands."""

import doctest
import sys

import numpy as np
import pytest

import coach as api
from coach.practice.marking import Marking
from tests.helpers import ROOT, sayso

TEXT = "We painted the kitchen today."


@pytest.fixture(autouse=True)
def loaded_models(real, monkeypatch):
    monkeypatch.setattr(api, "_first_app", lambda: real)


def test_the_examples_in_the_docs_run(tmp_path, monkeypatch, home):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/python.md").read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried > 5 and not failed and not home.exists()


def test_a_path_bytes_and_samples_score_alike(say, tmp_path):
    audio = say(TEXT).as_stored()
    (tmp_path / "a.wav").write_bytes(audio.to_wav())
    stereo = np.rint(np.c_[audio.samples, audio.samples] * 32768).astype(np.int16)
    forms = (tmp_path / "a.wav", audio.to_wav(), (audio.samples, 16_000), (stereo, 16_000))
    first, *others = (api.score(form, TEXT) for form in forms)
    assert first.accuracy == 100 and others == [first] * 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: api.score("gone.wav", TEXT), "Cannot open gone.wav"),
        (lambda: api.score(([0.1] * 9, 16), TEXT), "in Hz"),
        (lambda: api.score(([np.nan], 16_000), TEXT), "NaN"),
        (lambda: api.score(b"", TEXT, strictness="harsh"), "gentle, normal, strict"),
        (lambda: api.grade("Why?", "one string", "So."), "key_points"),
        (lambda: api.check("…"), "no words"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(api.SaysoError, match=message):
        call()


def test_the_settings_count_unless_an_argument_is_given(monkeypatch):
    monkeypatch.setenv("SAYSO_STRICTNESS", "strict")
    monkeypatch.setattr(Marking, "score", lambda self, *_: self.strictness)
    assert [api.score(b""), api.score(b"", strictness="normal")] == ["strict", "normal"]


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import coach", "numpy pydantic"),
        ("import coach.cli", "onnxruntime ctranslate2 ollama av lemminflect fastapi"),
    ],
)
def test_importing_loads_no_model_library(code, absent):
    loaded = sayso(f"{code}, sys; print(*sys.modules)", program=[sys.executable, "-c"]).stdout
    assert set(absent.split()).isdisjoint(loaded.split())
