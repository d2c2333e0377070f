"""The page in other languages."""

import re

import pytest
from playwright.sync_api import expect

from coach.core.translation import Catalogue, Translator, translator
from content.catalogues import DOMAINS
from scripts.messages import template
from tests.coach.core.test_translation import CATALOGUE, TEXTS
from tests.coach.practice.test_course import Accent
from tests.helpers import begin, do_step, play

pytestmark = pytest.mark.slow

VISIBLE = """() => {
  const found = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { parentElement: holder, data } = walker.currentNode;
    if (!holder.closest("[translate=no], code, textarea, noscript, [hidden]")) found.push(data);
  }
  return found;
}"""


def pseudo_language():
    """Every letter of a message becomes "ж", but for what it quotes."""

    def masked(text):
        return re.sub(r"(\{\w+\}|“[^”]*”|`[^`]*`)|[A-Za-z]", lambda found: found[1] or "ж", text)

    ids = [one.id for domain in DOMAINS for one in template(domain) if one.id]
    messages = {
        text: [masked(text)] for one in ids for text in ([one] if isinstance(one, str) else one)
    }
    return Translator(Catalogue(name="spanish", code="ru", own_name="жж", messages=messages))


@pytest.fixture
def app(make_coach, real, serve, browser):
    coach = make_coach(listener=Accent(1), built_in=real.built_in, daily_minutes=5)
    url = serve(coach).base_url
    coach.open = lambda path="": browser.page.goto(f"{url}/?{path}#/{path}")
    return coach


def every_screen(app):
    """Leaves the page on each in turn, and gives its name."""

    def at(session):
        app.open(f"session/{session.id}")

    for mode, wanted, keys in [
        ("today", {}, []),
        ("placement", {}, ["summary"]),
        ("sound", {}, ["word-1", "summary"]),
        ("lesson", {"short": True, "new": True}, ["try1-1", "write-1", "score"]),
        ("talk", {"length": 2, "scenario": "at-the-bank"}, ["say-2", "scorecard"]),
        ("interview", {"length": 1}, ["summary"]),
        ("read", {"text": "I think so. Thank you."}, ["summary"]),
    ]:
        at(session := begin(app, mode, **wanted))
        yield mode
        for key in keys:
            play(session, until=key, answer=lambda step: "She have a piece of cake.")
            if session.step().kind in ("repeat", "respond") and mode != "talk":
                do_step(session, lambda step: "She have two brother, it is a piece of cake.")
            app.open(f"session/{session.id}/{key}")
            yield f"{mode}-{key}"
        if mode in ("lesson", "talk", "interview"):
            app.open(f"history/{session.id}")
            yield f"history-{mode}"
    app.clock.advance(days=1)
    at(begin(app, "review"))
    yield "review"
    pickers = [f"start/{mode}" for mode in ("talk", "interview", "read", "rehearse")]
    for path in ("", "progress", "history", "settings", "people", "homework", *pickers):
        app.open(path)
        yield path.replace("/", "-") or "home"


def test_no_english_is_left_but_what_is_practised(app, browser, monkeypatch):
    pseudo = pseudo_language()
    monkeypatch.setattr("coach.web.language.translator", lambda name: pseudo)
    left, settings = {}, app.settings
    names = [one.name for one in settings.needed_models] + [
        str(app.database.path),
        str(settings.home),
        "a piece of cake",
        "I think so.",
    ]

    def look(screen):
        browser.page.wait_for_load_state("networkidle")
        expect(browser.page.locator("h1")).to_be_visible()
        for text in browser.page.evaluate(VISIBLE):
            own = re.sub("|".join([r"“[^”]*”|Ana|gemma\S*", *map(re.escape, names)]), "", text)
            if re.search("[A-Za-z]", own):
                left[text] = screen

    app.open()
    look("welcome")
    browser.page.locator("input").first.fill("Ana")
    browser.page.keyboard.press("Enter")
    expect(browser.page.locator("meter")).to_be_visible()
    look("microphone")
    for screen in every_screen(app):
        look(screen)
    assert not left, "\n".join(f"{screen}: {text}" for text, screen in left.items())


@pytest.mark.parametrize("browser", ["ar-EG"], indirect=True)
def test_the_first_screen_follows_the_browser_and_one_tap_turns_the_page(app, browser):
    page, say = browser.page, translator("arabic")
    app.open()
    browser.sees(say("Welcome to Sayso"))
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    page.get_by_label(say("What is your name?")).fill("Next")
    page.get_by_label(say("English is new to me")).check()
    browser.inspect("arabic-welcome")
    page.get_by_role("button", name=say("Next")).click()
    browser.sees(say("Can I hear you?"))
    assert app.people.current().first_language == "arabic"
    app.open(f"session/{begin(app.afresh(app.people.current().uid)).id}")
    browser.sees("Could you say that again?")
    browser.inspect("arabic-phrase")
    app.open(f"session/{begin(app, 'talk', scenario='viewing-a-flat').id}")
    page.locator("textarea").fill("my own words")
    page.keyboard.press("Alt+4")
    browser.sees("You can say")
    page.locator(".hard-word").first.click()
    browser.inspect("arabic-talk")
    browser.button("English").click()
    browser.sees("Your goals")
    expect(page.locator("textarea")).to_have_value("my own words")
    expect(page.locator("#who")).to_have_text("Next")


def test_the_page_and_python_find_the_same_messages(app, browser):
    app.open()
    script = "async ([catalogue, texts]) => texts.map((await import('/js/catalogue.js')).translator(catalogue).say)"
    assert browser.page.evaluate(script, [CATALOGUE.model_dump(), [one for one, _ in TEXTS]]) == [
        one for _, one in TEXTS
    ]
