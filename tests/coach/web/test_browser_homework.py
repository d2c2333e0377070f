"""The teacher's screen, and the pages that go to phones."""

import zipfile

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow
TEXT = "We think the shop is open. Please bring a small bag."


def test_a_teacher_sets_collects_and_sends_back(make_coach, real, say, serve, browser, tmp_path):
    (coach := make_coach(listener=real.listener)).people.learner()
    page = browser.page
    page.goto(f"{serve(coach).base_url}/#/")
    page.get_by_role("link", name="For teachers").click()
    page.get_by_label("Name of the homework").fill("Week 1/2 <Shops>")
    page.get_by_label("The text").fill(TEXT)
    page.get_by_label("Name of the class").fill("Evening class")
    page.get_by_label("Students, one").fill(
        "Ana Silva, Spanish\nAna Costa\nOmar Said, Arabic\nLi Wei"
    )
    browser.inspect("homework-set")
    browser.button("Set it").click()

    def saved(label):
        with page.expect_download() as download:
            browser.button(label).click()
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        return path

    sheet = saved("Save the sheet")
    readings = {"Omar.wav": TEXT.replace("think", "sink"), "Ana.wav": TEXT.replace("bag", "dog")}
    files = [
        {"name": name, "mimeType": "audio/wav", "buffer": say(text).to_wav()}
        for name, text in readings.items()
    ]
    page.get_by_label("Choose files").set_input_files(files)
    browser.sees("1 of 4 students have a score.")
    browser.inspect("homework-collect")
    page.get_by_label("The student of Ana.wav").select_option("Ana Silva")
    browser.sees("2 of 4 students have a score.")
    page.get_by_text("Omar Said").click()
    page.get_by_label("Your comment").fill("Much smoother this week!")
    page.locator(".marked").get_by_text("think").click()
    browser.inspect("homework-class")
    with zipfile.ZipFile(saved("Save a page for each student")) as archive:
        archive.extractall(tmp_path)
    browser.button("“think” was right").click()
    expect(browser.page.locator(".marked .substituted")).to_have_count(0)
    page.reload()
    assert "think" not in saved("Spreadsheet").read_text()

    phone = page.context.browser.new_context(
        java_script_enabled=False, offline=True, viewport={"width": 360, "height": 700}
    )
    for path, words in (
        (sheet, "How to hand in"),
        (tmp_path / "Omar-Said.html", "Much smoother this week!"),
    ):
        (shown := phone.new_page()).goto(path.as_uri())
        expect(shown.get_by_text(words)).to_be_visible()
        expect(shown.locator("audio").first).to_be_visible()
        assert shown.evaluate("document.documentElement.scrollWidth") <= 360
        browser.picture(shown, "homework-sheet" if path == sheet else "homework-student")
