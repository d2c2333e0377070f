import configparser
import shlex
import sys

import pytest

from coach.core.settings import load_settings, save_settings
from coach.setup.downloads import fetch_tutor
from coach.setup.shortcut import make_shortcut
from scoring.errors import SaysoError


def test_flags_beat_variables_which_beat_the_file(monkeypatch):
    save_settings(load_settings(), {"speed": "0.7", "strictness": "gentle", "review_cap": 3})
    monkeypatch.setenv("SAYSO_SPEED", "0.8")
    monkeypatch.setenv("SAYSO_STRICTNESS", "normal")
    settings = load_settings(strictness="strict")
    assert (settings.review_cap, settings.speed, settings.strictness) == (3, 0.8, "strict")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            'strictness = "harsh"',
            "`strictness` in .*settings.toml cannot be 'harsh'. Allowed: gentle, normal, strict",
        ),
        ("speed = 9", "a number from 0.5 to 1.5"),
        ("speed = nan", "a number from 0.5 to 1.5"),
        ('classic = "maybe"', "true, false"),
        ("sped = 1", "no setting `sped`.*speed"),
        ("speed = ", "Cannot read .*line 1"),
    ],
)
def test_a_wrong_setting_is_named_with_its_allowed_values(home, line, message):
    home.mkdir()
    (home / "settings.toml").write_text(line + "\n")
    with pytest.raises(SaysoError, match=message):
        load_settings()


def test_set_up_pulls_the_tutor(ollama, make_coach):
    coach, updates = make_coach(tutor_model="gemma4:e2b"), []
    assert coach.tutor.problem()
    fetch_tutor(coach.tutor, lambda *update: updates.append(update))
    assert updates[0] == ("The tutor (gemma4:e2b)", 5, 10) and coach.tutor.problem() is None


def test_the_shortcut_starts_this_sayso_on_this_home(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_desktop_path", lambda: tmp_path / "Desktop")
    monkeypatch.setattr("platformdirs.user_data_path", lambda: tmp_path / "share")
    monkeypatch.setattr(sys, "platform", "linux")
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(make_shortcut(load_settings(home=tmp_path / "my home")))
    command = shlex.split(entry["Desktop Entry"]["Exec"])
    assert f"SAYSO_HOME={tmp_path / 'my home'}" in command and command[-4:] == [
        sys.executable,
        "-P",
        "-m",
        "coach",
    ]
