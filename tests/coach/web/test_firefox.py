"""Firefox has no file to give as a microphone, so it listens to the sound card made of software."""

import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.devices import sound_card
from tests.helpers import begin, need, play

# Firefox's stable release cannot emulate these.
UNEMULATED = dict.fromkeys(("color_scheme", "reduced_motion", "forced_colors", "contrast"), "null")


@pytest.mark.slow
def test_a_lesson_in_firefox(make_coach, real, serve, say, tmp_path):
    need("firefox-esr")
    session = begin(coach := make_coach(built_in=real.built_in), short=True)
    fake, coach.listener, errors = coach.listener, real.listener, []
    with sound_card() as card, sync_playwright() as playwright:
        firefox = playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=shutil.which("firefox-esr"),
            env=card.env,
            firefox_user_prefs={
                "media.navigator.permission.disabled": True,
                "media.navigator.streams.fake": False,
            },
        )
        page = firefox.new_context(no_viewport=True, **UNEMULATED).new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(f"{serve(coach).base_url}/#/session/{session.id}")
        page.get_by_role("button", name="Next").click()
        page.get_by_role("button", name="Tap and speak").click()
        expect(page.get_by_text("I'm listening")).to_be_visible()
        (tmp_path / "a.wav").write_bytes(say("a piece of cake").to_wav())
        subprocess.run(["paplay", "--device=mouth", tmp_path / "a.wav"], env=card.env, check=True)
        expect(page.get_by_role("button", name="cake good")).to_be_visible()
        coach.listener = fake
        play(coach.engine.session(session.id), until="write-1")
        page.goto(page.url.replace("try1-1", "write-1"))
        page.get_by_label("Your sentence").fill("The exam were a piece of cake.")
        page.get_by_role("button", name="Check").click()
        expect(page.locator("ins")).to_contain_text("was")
        page.get_by_role("button", name="Next").click()
        page.get_by_role("button", name="Skip").click()
        expect(page.get_by_text("Your streak: 1 day")).to_be_visible()
        firefox.close()
    assert not errors
