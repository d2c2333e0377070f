"""Firefox has no file to give as a microphone, so it listens to the sound card made of software."""

import shutil
import subprocess

import pytest
from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService

from coach.web.sign_in import signed_in_page
from tests.devices import sound_card
from tests.helpers import begin, need, play, wait_for


@pytest.fixture
def firefox():
    """By Selenium, as Playwright drives only a Firefox of its own making."""
    need("firefox-esr", "geckodriver")
    options = FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("-headless")
    options.set_preference("media.navigator.permission.disabled", True)
    options.set_preference("media.navigator.streams.fake", False)
    with (
        sound_card() as card,
        Firefox(options, FirefoxService(shutil.which("geckodriver"), env=card.env)) as driver,
    ):
        driver.implicitly_wait(60)
        driver.card = card
        yield driver


@pytest.mark.slow
def test_a_lesson_in_firefox(firefox, make_coach, real, serve, say, tmp_path):
    def press(name):
        path = f"//button[not(@disabled)][normalize-space()='{name}' or @aria-label='{name}']"
        firefox.find_element("xpath", path).click()

    def sees(text):
        wait_for(lambda: text in firefox.find_element("tag name", "main").text)

    session = begin(coach := make_coach(built_in=real.built_in), short=True)
    fake, coach.listener = coach.listener, real.listener
    url = f"{serve(coach).base_url}/"
    firefox.get(signed_in_page(coach.settings.home, url, coach.key))
    wait_for(lambda: firefox.title == "Hello, Learner! · Sayso")
    firefox.get(f"{url}#/session/{session.id}")
    press("Next")
    press("Tap and speak")
    sees("I'm listening")
    (take := tmp_path / "a.wav").write_bytes(say("a piece of cake").to_wav())
    subprocess.run(["paplay", "--device=mouth", take], env=firefox.card.env, check=True)
    sees("Hear myself")
    assert session.history()["try1-1"].score.accuracy == 100
    coach.listener = fake
    play(coach.engine.session(session.id), until="write-1")
    firefox.get(firefox.current_url.replace("try1-1", "write-1"))
    firefox.find_element("tag name", "textarea").send_keys("The exam were a piece of cake.")
    press("Check")
    assert "was" in firefox.find_element("tag name", "ins").text
    press("Next")
    press("Skip")
    sees("Your streak: 1 day")
