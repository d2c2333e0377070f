"""A laptop with no Ollama, in a real browser with the real models."""

import pytest
from playwright.sync_api import expect

from content.practice import load_placement
from tests.coach.practice.test_course import ADVERT, Accent
from tests.helpers import CASES, begin, do_step, play

pytestmark = pytest.mark.slow


@pytest.fixture
def app(make_coach, real, serve, browser):
    coach = make_coach(listener=real.listener, built_in=real.built_in, daily_minutes=5)
    url = serve(coach).base_url
    coach.open = lambda path="": browser.page.goto(f"{url}/#/{path}")
    return coach


def test_from_the_first_run_through_the_placement_to_a_finished_day(app, browser, real):
    page = browser.page
    app.open()
    page.get_by_label("What is your name?").fill("Ana")
    browser.button("Next").click()
    browser.button("Start my first day").click()
    browser.sees("Find your sounds: 3 minutes")
    browser.inspect("today")
    browser.button("Start").click()
    browser.will_say(load_placement()[0])
    browser.button("Tap and speak").click()
    expect(page.locator(".read").first).to_be_visible()
    page.get_by_text("Melody and rhythm").click()
    expect(page.locator(".melody path.mine").first).to_be_attached()
    browser.inspect("melody")
    app.listener = Accent(1)
    play(app.engine.session(2))
    app.open("session/2")
    browser.sees("Work on this first: “th” in “think”")
    browser.inspect("placement")
    page.get_by_role("link", name="Go on with today").click()
    browser.button("Start").click()
    browser.sees("Put the tip")
    app.open()
    browser.sees("Still to do")
    browser.inspect("home-today")
    play(app.engine.session(3))
    browser.button("Go on").click()
    browser.button("Start").click()
    browser.sees("When to use it")
    play(lesson := app.engine.session(4), until="write-1")
    app.open("session/4")
    page.get_by_label("Your sentence").fill("The test were a piece of cake for me.")
    browser.button("Check").click()
    browser.sees("Use: good")
    browser.sees("Grammar: almost")
    browser.inspect("write-alone")
    do_step(lesson)
    browser.button("Next").click()
    browser.button("Next").click()
    browser.sees("You learned “a piece of cake”")
    page.get_by_role("link", name="Go on with today").click()
    browser.sees("4 of 4")
    page.reload()
    browser.button("Start").click()
    for text in ("It was good. I go to the park yesterday.", "I like to cook."):
        page.get_by_label("Your answer").fill(text)
        browser.button("Send").click()
        browser.sees("Your partner follows a script.")
    browser.sees("Grammar: good")
    browser.inspect("talk-alone")
    assert "not graded" not in page.locator("main").inner_text()
    browser.button("See my scorecard").click()
    browser.sees("Your corrections")
    browser.inspect("scorecard")
    page.get_by_role("link", name="Go on with today").click()
    browser.sees("Your streak: 1 day")
    browser.inspect("today-summary")
    app.open("progress")
    browser.sees("Your plan")
    browser.inspect("plan")


def test_an_interview_for_an_advert(app, browser):
    app.people.learner()
    app.open("start/interview")
    browser.button("Interview me for this job").click()
    browser.sees("The advert is empty")
    browser.page.get_by_label("Or paste a job advert").fill(ADVERT)
    browser.inspect("advert")
    browser.button("Interview me for this job").click()
    browser.page.get_by_label("Your answer").fill(
        "I am a nurse. I have six years of experience. I want to work with old people."
    )
    browser.button("Send").click()
    browser.sees("Grammar: good")
    browser.inspect("grade-alone")
    assert "not graded" not in browser.page.locator("main").inner_text()
    browser.button("Next").click()
    browser.button("End").click()
    browser.button("Practise the advert's hard words").click()
    browser.sees("medication")


def test_a_rehearsal(app, browser):
    app.people.learner()
    app.open("start/rehearse")
    browser.sees("is not kept")
    browser.page.get_by_label("Paste your text").fill(
        "Good morning to you all. Our plan is simple. We open a shop in May."
    )
    browser.button("Aim for 1:00").click()
    browser.will_say("Good morning to you all. She have a new shop.")
    browser.button("Tap and speak").click()
    expect(browser.page.get_by_role("timer")).to_have_text("0:07 / 1:00")
    browser.button("Stop recording").click()
    browser.sees("Left out of your script")
    expect(browser.page.locator("ins")).to_contain_text("has")
    browser.button("morning good").click()
    expect(browser.button("▶ Me")).to_be_visible()
    browser.inspect("rehearsal")
    browser.page.reload()
    browser.sees("This recording was not kept")


def test_a_list_is_previewed_changed_added_and_removed(app, browser):
    page = browser.page
    page.on("dialog", lambda dialog: dialog.accept())
    app.open("settings")
    page.get_by_label("Add words").set_input_files(CASES / "files/bracket-title.csv")
    browser.sees("it is above the header")
    page.get_by_label("Or paste a list").fill("to be late - run late\ngo one by one - take turns")
    browser.button("Check my list").click()
    page.get_by_label("“column 1” is").select_option("meaning")
    browser.sees("need an idiom")
    page.get_by_label("“column 2” is").select_option("idiom")
    browser.sees("Not added yet")
    browser.inspect("import")
    browser.button("Add this list").click()
    browser.sees("pasted-list: 2 phrases")
    assert begin(app).record.title == "run late"
    browser.button("Remove pasted-list").click()
    browser.sees("was removed")
