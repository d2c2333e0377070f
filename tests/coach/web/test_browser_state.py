"""Reloads, Back, Forward, second tabs and second people, in a real browser."""

import pytest
from playwright.sync_api import expect

from coach.core.feedback import Transcript
from coach.core.notes import Fixed
from coach.core.records import Details
from coach.web.sign_in import signed_in_page
from scoring.delivery.pace import Delivery
from tests.helpers import begin, do_step, play, wait_for

pytestmark = pytest.mark.slow


@pytest.fixture
def app(ollama, make_coach, serve, browser):
    coach = make_coach(keep_recordings=True, silence_seconds=0.6)
    coach.people.save(Details(name="Ana"))
    coach.listener.wrong = {"cake"}
    url = serve(coach).base_url
    coach.open = lambda path="", page=browser.page: page.goto(f"{url}/#/{path}")
    return coach


def screen(page):
    expect(page.locator("main h1")).to_be_visible()
    page.wait_for_timeout(300)  # Playwright never sees a draft's keep-alive request end
    expect(page.locator(".waiting")).to_have_count(0)
    return page.locator("main").inner_text(), [
        box.input_value() for box in page.locator("textarea").all()
    ]


def assert_it_stays(page):
    before = screen(page)
    page.reload()
    wait_for(lambda: screen(page) == before, 20)
    for leave, come_back in (
        (page.get_by_role("link", name="History", exact=True).click, page.go_back),
        (page.go_forward, page.go_back),
    ):
        leave()
        expect(page.locator("main h1")).to_have_text("History")
        come_back()
        expect(page.locator("main h1")).not_to_have_text("History")
        wait_for(lambda: screen(page) == before, 20)


@pytest.mark.parametrize(
    "wanted",
    [
        {"mode": "lesson"},
        {"mode": "read", "text": "I like cake."},
        {"mode": "review"},
        {"mode": "talk", "length": 2},
        {"mode": "interview", "length": 1},
    ],
    ids=lambda wanted: wanted["mode"],
)
def test_every_kind_of_step_is_the_same_after_a_reload_back_and_forward(
    app, browser, clock, wanted
):
    if wanted["mode"] == "review":
        play(begin(app))
        clock.advance(days=1)
    session, page, seen = begin(app, **wanted), browser.page, set()
    while True:
        step = session.step()
        is_new = type(step) not in seen
        seen.add(type(step))
        if is_new:
            app.open(f"session/{session.id}")
            page.reload()
            if step.kind == "respond":
                page.locator("textarea").fill("Half a thought")
            assert_it_stays(page)
        if step.kind == "summary":
            break
        do_step(session, lambda step: "She go for a piece of cake.")
        if is_new:
            page.reload()
            assert_it_stays(page)
    assert len(seen) >= 2


def test_a_result_survives_a_second_enter_and_can_be_retried_after_a_reload(app, browser):
    play(begin(app), until="write-1")
    page = browser.page
    app.open("session/1")
    page.get_by_label("Your sentence").fill("She go for a piece of cake.")
    page.keyboard.press("Enter")
    browser.sees("Grammar: almost")
    page.keyboard.press("Enter")
    page.reload()
    browser.button("Try again").click()
    expect(page.get_by_label("Your sentence")).to_have_value("She go for a piece of cake.")


def test_back_never_shows_a_new_person_the_last_ones_text(app, browser):
    page = browser.page
    app.open(f"session/{begin(app, 'read', text='My private text.').id}")
    browser.sees("My private text.")
    page.get_by_role("link", name="Ana").click()
    page.get_by_label("Name").fill("Ben")
    browser.inspect("people")
    browser.button("Add").click()
    browser.sees("Hello, Ben!")
    page.go_back()
    page.go_back()
    browser.sees("This belongs to another person.")
    app.ownership.delete_profile(app.people.every()[1])
    page.reload()
    browser.button("Ana").click()
    browser.sees("Hello, Ana!")


def test_a_second_tab_in_a_talk_keeps_its_words_and_a_reload_keeps_the_talk(app, browser, ollama):
    session, page = begin(app, "talk"), browser.page
    app.open(f"session/{session.id}")
    page.get_by_label("Your answer").fill("From this tab.")
    do_step(session, lambda step: "From the other tab.")
    browser.button("Send").click()
    browser.button("Go on").click()
    browser.sees("From the other tab.")
    expect(page.get_by_label("Your answer")).to_have_value("From this tab.")
    ollama.fault = "refuses"
    browser.button("Send").click()
    browser.sees("Ollama refused")
    page.reload()
    browser.sees("From the other tab.")
    browser.sees("Ollama refused")
    ollama.fault = None
    browser.button("Ask the tutor again").click()
    expect(page.get_by_label("Your answer")).to_be_visible()


def test_a_disputed_word_stays_cleared_and_the_model_voice_stops_a_take(app, browser):
    do_step(session := begin(app, "read", text="I like cake. It is sweet."))
    app.open(f"session/{session.id}/line-1")
    browser.button("cake. another word").click()
    browser.will_say("It is a long, long, long, long, long, long, long, long, long, long take.")
    browser.button("Say “cake”").click()
    browser.sees("I'm listening")
    browser.button("▶ Sayso").click()
    expect(browser.page.locator(".record.on")).to_have_count(0)
    assert not session.history()["line-1"].note(Fixed)
    browser.button("I said it right").click()
    browser.sees("I took this mark away")
    browser.page.reload()
    expect(browser.button("cake. good")).to_be_visible()


def test_a_second_take_adds_to_the_first_and_outlives_a_reload(app, browser):
    app.listener.transcribe = lambda *_: Transcript(
        text="Hello.", delivery=Delivery.of(1, 1, 0, 0), unfinished=False
    )
    app.open(f"session/{begin(app, 'talk').id}")
    browser.will_say("Hello there.")
    for text in ("Hello.", "Hello. Hello."):
        browser.button("Tap and speak").click()
        expect(browser.page.get_by_label("Your answer")).to_have_value(text)
    assert_it_stays(browser.page)


def test_home_asks_before_it_ends_a_session_and_knows_when_the_day_is_over(app, browser, clock):
    page, asked = browser.page, []
    play(begin(app))
    app.open()
    browser.sees("Done today")
    do_step(begin(app, new=True))
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.get_by_role("button", name="Done today").click()
    wait_for(lambda: page.title() and asked)
    assert "You have not finished" in asked[0] and app.engine.unfinished(app.people.learner())
    clock.advance(days=1)
    page.evaluate("dispatchEvent(new Event('focus'))")
    browser.sees("Today's idiom")


def test_history(app, browser, ollama):
    page = browser.page
    ollama.fault = "refuses"
    play(begin(app), until="write-2", answer=lambda step: "She go for a piece of cake.")
    begin(app, idiom="break the ice").act("learn", "known")
    ollama.fault = None
    page.on("dialog", lambda dialog: dialog.accept())
    app.open("history")
    browser.sees("You said that you know")
    browser.inspect("history")
    browser.button("Undo break the ice").click()
    expect(page.get_by_text("You said that you know")).to_be_hidden()
    page.get_by_role("link", name="a piece of cake").click()
    browser.button("Ask the tutor again").click()
    expect(page.locator("ins")).to_contain_text("goes")
    browser.inspect("history-session")
    browser.button("Delete this take").first.click()
    expect(browser.button("▶ Hear myself")).to_have_count(7)
    browser.button("Practise again").first.click()
    browser.sees("Listen, then say it.")


def test_the_key_comes_by_itself_stays_for_a_bookmark_and_is_asked_for(browser, coach, serve, home):
    coach.people.learner()
    url, page = f"{serve(coach).base_url}/", browser.page.context.browser.new_page()
    page.goto(url)
    expect(page.get_by_role("heading", name="Please open Sayso again")).to_be_visible()
    for address in (signed_in_page(home, url, coach.key), "about:blank", f"{url}#key=wrong", url):
        page.goto(address)
        if address != "about:blank":
            expect(page.get_by_role("heading", name="Hello, Learner!")).to_be_visible()
            assert "key" not in page.url
    browser.page.goto(url)


def test_history_shows_questions_and_back_finds_the_same_place(browser, tutored, serve, clock):
    play(begin(tutored, "talk", length=1), answer=lambda step: "I am fine, thanks.")
    for number in range(35):
        clock.advance(minutes=1)
        begin(tutored, "read", text=f"Line {number}.")
    opening = tutored.library.scenarios()["small-talk"].opening
    browser.page.goto(f"{serve(tutored).base_url}/#/history")
    browser.button("Show more").click()
    (link := browser.page.locator("a[href='#/history/1']")).click()
    expect(browser.page.get_by_role("heading", name=opening)).to_be_visible()
    browser.inspect("history-talk")
    browser.page.go_back()
    expect(link).to_be_in_viewport()


def test_a_reload_while_the_tutor_stalls_shows_one_reply_and_says_why(
    browser, ollama, make_coach, serve, real
):
    coach = make_coach(built_in=real.built_in, tutor_timeout=2)
    session, ollama.fault = begin(coach, "talk"), "stalls"
    browser.page.goto(f"{serve(coach).base_url}/#/session/{session.id}")
    browser.page.get_by_label("Your answer").fill("I went to the park with my dog.")
    browser.button("Send").click()
    browser.sees("Thinking")
    browser.page.reload()
    browser.sees("The script answered in its place.")
    expect(browser.page.get_by_text("Thinking")).to_have_count(0)
    reply = session.history()["say-1"].notes["reply"]
    assert browser.page.get_by_role("log").inner_text().count(reply.split()[-1]) == reply.count(
        reply.split()[-1]
    ) + session.step_of("say-1").lines[0].text.count(reply.split()[-1])


def test_a_restore_asks_about_a_namesake(browser, coach, make_coach, serve, tmp_path):
    play(begin(old := make_coach(home=tmp_path / "old"), short=True))
    old.ownership.export("backup", backup := tmp_path / "b.zip")
    coach.people.learner()
    browser.page.on("dialog", lambda dialog: dialog.accept())
    browser.page.goto(f"{serve(coach).base_url}/#/settings")
    browser.page.get_by_label("Restore a backup").set_input_files(backup)
    browser.sees("the same person as")
    browser.inspect("settings-namesake")
    browser.button("Yes, the same person").click()
    browser.sees("The backup was restored.")
    assert len(coach.people.every()) == 1
