"""The page in a real browser, with real Whisper and Piper."""

import pytest
from playwright.sync_api import expect

from coach.practice.modes import REGISTERED
from coach.store import turns
from tests.helpers import begin, play, wait_for

pytestmark = pytest.mark.slow


@pytest.fixture
def app(ollama, make_coach, real, serve, browser):
    coach = make_coach(listener=real.listener, silence_seconds=0.6, fix_seconds=0.2)
    coach.client = serve(coach)
    coach.open = lambda path="": browser.page.goto(f"{coach.client.base_url}/#/{path}")
    return coach


def read_line(browser, change=lambda text: text):
    expect(browser.button("Tap and speak")).to_be_visible()
    browser.will_say(change(browser.page.locator(".line.big .words").inner_text()))
    browser.page.keyboard.press("Space")
    expect(browser.page.locator(".marked")).to_be_visible()


def test_a_whole_lesson_from_the_first_run(app, browser):
    page = browser.page
    app.open()
    page.get_by_label("What is your name?").fill("Ana")
    page.get_by_label("first language").fill("Spanish")
    browser.inspect("welcome")
    browser.button("Next").dblclick()
    browser.will_say("Hello, I am ready.")
    browser.button("Test my microphone").click()
    browser.sees("I can hear you well")
    browser.inspect("microphone")
    app.open("start/lesson")
    browser.button("Learn a piece of cake").dblclick()
    browser.sees("When to use it")
    app.lookahead.for_speech.submit(int).result()
    browser.button("Slow: Use it when a job or test gives you no trouble.").click()
    expect(page.locator(".speaking")).to_be_visible()
    browser.inspect("learn")
    browser.button("Next").dblclick()
    for number in range(8):
        if number == 1:
            expect(browser.button("Tap and speak")).to_be_visible()
            browser.inspect("speak")
        read_line(
            browser,
            lambda text, number=number: text.replace("cake", "bread") if number == 1 else text,
        )
        if number == 1:
            browser.sees("I heard “bread” for “cake”.")
            browser.sees("For cake:")
            browser.inspect("marks")
            browser.button("cake. another word").click()
            browser.will_say("Cake.")
            browser.button("Say “cake”").dblclick()
            expect(page.locator(".word-panel .notice")).to_be_visible()
            browser.inspect("word")
        if number == 5:
            expect(page.locator(".change")).to_contain_text("+")
        if number == 2:
            page.reload()
            expect(page.locator(".marked")).to_be_visible()
        browser.button("Next").click()
    for text in (
        "She go <b>fast</b>, a piece of cake.",
        "The exam was a piece of cake.",
        "I like tea.",
    ):
        page.get_by_label("Your sentence").fill(text)
        browser.button("Check").dblclick()
        browser.sees("Grammar:")
        if "<b>" in text:
            expect(page.locator(".diff")).to_contain_text("<b>fast</b>")
            expect(page.locator(".diff ins")).to_contain_text("goes")
            browser.inspect("write")
        browser.button("Next").click()
    browser.button("Skip").click()
    browser.sees("2 of 3")
    for _ in range(2):
        read_line(browser)
        browser.button("Next").click()
    browser.sees("Your streak: 1 day")
    browser.inspect("score")
    with app.database.read() as db:
        assert [turn.attempt for turn in turns.of_session(db, 1)] == [1] * 15


def test_a_hands_free_talk(app, browser):
    app.people.learner()
    app.open("start/talk")
    browser.sees("Small talk at work")
    browser.inspect("talk-choice")
    browser.page.get_by_role("button", name="Small talk at work").click()
    browser.will_say("My sister is fine, and she go to work by bus.")
    browser.page.get_by_label("Hands-free").check()
    browser.sees("That sounds nice.")
    browser.will_say("Goodbye.")
    expect(browser.page.locator("ins")).to_contain_text("goes")
    expect(browser.button("See my scorecard")).to_be_visible()
    browser.inspect("talk")
    browser.button("See my scorecard").click()
    browser.sees("Fluency")
    browser.inspect("scorecard")


def test_an_interview_with_a_fixed_transcript(app, browser):
    app.people.learner()
    app.open("start/interview")
    browser.sees("Spend the next ten minutes")
    browser.inspect("topics")
    browser.page.get_by_text("Other kinds of work").click()
    browser.button("Start DSA").click()
    browser.will_say("A stack removes the newest item.")
    browser.button("Tap and speak").click()
    expect(box := browser.page.get_by_label("Your answer")).to_have_value(
        "A stack removes the newest item."
    )
    browser.inspect("question")
    box.fill("A stack removes the newest item first.")
    browser.button("Send").click()
    browser.sees("Grammar: good")
    browser.sees("Your words: “A stack removes the newest item first.”")
    browser.inspect("grade")
    browser.button("Next").click()
    browser.sees("Follow-up")
    browser.button("End").click()
    browser.sees("strongest topic")
    browser.inspect("interview-summary")


def test_home_review_read_progress_and_settings(app, browser, make_coach, clock, tmp_path):
    page, past = browser.page, make_coach(keep_recordings=True, profile="Ana")
    past.listener.wrong = {"think"}
    for day in range(9):
        play(begin(past), answer=lambda step: "She go for a piece of cake.")
        play(begin(past, "read", text="I think that three things are thin."))
        past.listener.wrong = {"think", "three"} if day < 3 else {"think"}
        clock.advance(days=1 + (day == 3))
    for path, text in (
        ("", "Today's idiom"),
        ("progress", "Hear your progress"),
        ("start/lesson", "365 found"),
        ("settings", "What is ready"),
    ):
        app.open(path)
        browser.sees(text)
        browser.inspect(path.replace("/", "-") or "home")
    page.get_by_label("Marking").select_option("strict")
    (tmp_path / "list.csv").write_text("idiom;meaning\nhit the hay;To go to bed.")
    page.get_by_label("Add words, phrases").set_input_files(tmp_path / "list.csv")
    browser.button("Add this list").click()
    browser.sees("list: 1 phrase")
    with page.expect_download() as download:
        browser.button("Report for my teacher").click()
    assert (
        download.value.suggested_filename.endswith(".html")
        and app.afresh().settings.strictness == "strict"
    )

    app.open()
    page.get_by_role("button", name="Review").first.click()
    browser.will_say("It is a piece of cake.")
    browser.button("Tap and speak").click()
    expect(page.get_by_label("Your answer")).not_to_be_empty()
    browser.button("Send").click()
    browser.sees("Yes! The answer is:")
    browser.inspect("recall")

    app.open("progress")
    browser.button("Drill “th” in “think”").click()
    page.locator(".options button").first.wait_for()
    browser.inspect("drill")
    page.locator(".options button").first.click()
    browser.sees("It was:")

    app.open("start/read")
    (tmp_path / "a.md").write_text("We like the **soup** today.")
    page.get_by_label("Or open a file").set_input_files(tmp_path / "a.md")
    expect(page.get_by_label("Paste your text")).to_have_value("We like the soup today.")
    browser.inspect("read")
    browser.button("Sentence by sentence").click()
    read_line(browser, lambda text: text.replace("soup", "salad"))
    browser.button("Next").click()
    browser.sees("Now try just this word.")


def test_a_new_mode_gets_its_tile_and_its_picker(make_coach, real, serve, browser, monkeypatch):
    line = "tests.coach.practice.tongue_twister:Twister"
    monkeypatch.setattr("coach.practice.modes.REGISTERED", [*REGISTERED, line])
    (coach := make_coach(listener=real.listener, silence_seconds=0.6)).people.learner()
    browser.page.goto(str(serve(coach).base_url))
    browser.page.get_by_role("link", name="Say it fast.").click()
    browser.button("Go Twice").click()
    read_line(browser)
    browser.button("Next").click()
    browser.button("Skip").click()
    browser.sees("You said it 2 times.")


def test_a_take_outlives_a_dropped_connection(app, browser):
    browser.page.add_init_script("""
        const send = WebSocket.prototype.send;
        window.sent = 0;
        WebSocket.prototype.send = function (data) { ++window.sent === 12 ? this.close() : send.call(this, data); };
    """)
    app.open(f"session/{begin(app, 'read', text='We painted the kitchen today.').id}")
    read_line(browser)
    assert app.engine.session(1).history()["line-1"].score.accuracy == 100


def test_a_refused_microphone_a_failing_tutor_and_a_stopped_server(app, browser, ollama, serve):
    session = begin(app, "talk")
    browser.page.context.clear_permissions()
    app.open(f"session/{session.id}")
    browser.button("Tap and speak").click()
    browser.sees("allow the microphone")
    ollama.fault = "refuses"
    browser.page.get_by_label("Your answer").fill("Hello there.")
    browser.button("Send").click()
    browser.sees("Ollama refused")
    app.client.stop()
    ollama.fault = None
    browser.button("Ask the tutor again").click()
    browser.sees("Sayso has stopped.")
    browser.inspect("faults")
    serve(app, app.client.base_url.port)
    browser.sees("That sounds nice.")
    expect(browser.page.get_by_text("Sayso has stopped.")).to_be_hidden()


def test_without_piper_only_a_system_voice_on_this_computer_speaks(
    make_coach, serve, browser, tmp_path
):
    browser.page.add_init_script("""
        window.spoken = [];
        window.SpeechSynthesisUtterance = function (text) { this.text = text; };
        speechSynthesis.getVoices = () => [
            { name: "cloud", lang: "en-US", localService: false },
            { name: "local", lang: "en-GB", localService: true },
        ];
        speechSynthesis.speak = ({ text, voice, rate }) => spoken.push([text, voice.name, rate]);
    """)
    coach = make_coach(models=tmp_path / "none")
    session = begin(coach, "read", text="We like the soup.")
    browser.page.goto(f"{serve(coach).base_url}/#/session/{session.id}")
    browser.page.get_by_role("button", name="Slow").first.click()
    wait_for(lambda: ["We like the soup.", "local", 0.7] in browser.page.evaluate("spoken"))


def test_the_first_run_shows_its_downloads(make_coach, real, serve, browser, tmp_path, monkeypatch):
    def install(model, progress):
        progress(40, 100)
        if not allowed:
            raise OSError(28, "No space left on device")
        model.shelf.mkdir(exist_ok=True)
        model.folder.symlink_to(real.settings.models / model.folder.name)

    allowed = False
    monkeypatch.setattr("coach.setup.downloads.install", install)
    browser.page.goto(str(serve(make_coach(models=tmp_path / "models")).base_url))
    browser.sees("No space left")
    expect(browser.page.locator("progress")).to_have_attribute("value", "40")
    browser.inspect("download")
    allowed = True
    browser.button("Try again").click()
    browser.sees("What is your name?")
