"""Homework with a listener that hears what it is told to, for all but the marks themselves."""

import csv
import zipfile
from datetime import date

import numpy as np
import pytest

from coach.homework.output import write_results
from coach.homework.pages import class_csv, student_page
from coach.homework.roster import read_students
from scoring.errors import SaysoError
from speech.audio import Audio
from tests.fakes import SILENCE

TEXT = "We think the cake is sweet."


def sound(number):
    return Audio(np.full(1600 + number, 0.1, np.float32)).to_wav()


@pytest.fixture
def inbox(tmp_path):
    (folder := tmp_path / "inbox").mkdir()
    return folder


@pytest.fixture
def desk(coach):
    coach.homework.set_homework(
        "Week 1", TEXT, "Evening", read_students("Ana, Spanish\nBo Li\nBo Wu"), date(2027, 3, 5)
    )
    return coach.homework


def marked(desk, place, name="Week 1", **options):
    list(desk.collect(name, place, **options))
    return {one.name: one for one in desk.results(name).students}


def test_the_teacher_has_the_last_word_and_the_figures_follow(coach, desk, inbox):
    coach.listener.wrong = {"think"}
    (inbox / "Ana.wav").write_bytes(sound(1))
    before = marked(desk, inbox)["Ana"]
    results = desk.results("Week 1")
    assert [one.students for one in results.text] == [0, 1, 0, 0, 0, 0]
    assert (results.words[0].word, results.sounds[0].phone) == ("think", "TH") and results.sounds[
        0
    ].pairs
    desk.overrule("Week 1", "Ana.wav", 1, is_right=True)
    results = desk.results("Week 1")
    after = results.students[0]
    assert (
        after.score > before.score
        and after.right_per_minute == after.words_per_minute > before.right_per_minute
    )
    assert not (
        results.words or results.sounds or any(one.word == "think" for one in after.marks.tips)
    )
    desk.give_score("Week 1", "Ana.wav", 55)
    assert marked(desk, inbox)["Ana"].score == 55


def test_a_stopped_run_goes_on_and_a_late_file_costs_only_its_own_time(coach, desk, inbox):
    heard, score = [], coach.listener.score
    coach.listener.score = lambda audio, *more: (
        heard.append(len(audio.samples)) or score(audio, *more)
    )
    for number in range(12):
        (inbox / f"Ana {number}.wav").write_bytes(sound(number))
    run = desk.collect("Week 1", inbox)
    assert [next(run), next(run)] == [(0, 12), (1, 12)]
    run.close()
    marked(desk, inbox)
    assert len(set(heard)) == 12 and heard.count(heard[0]) == 1
    heard.clear()
    (inbox / "Bo Li 2027-03-09.wav").write_bytes(sound(20))
    (inbox / "Ana 0 (1).wav").write_bytes(sound(0))
    students = marked(desk, inbox)
    assert len(heard) == 1 and students["Bo Li"].is_late and students["Ana"].tries == 12


def test_a_file_that_could_be_either_students_waits_for_the_teacher(desk, inbox):
    (inbox / "Bo.wav").write_bytes(sound(1))
    assert {one.status for one in marked(desk, inbox).values()} == {"missing"}
    [file] = desk.results("Week 1").unplaced
    assert file.may_be == ["Bo Li", "Bo Wu"] and desk.sound("Week 1", file.id).seconds
    desk.assign("Week 1", file.id, "bo wu")
    assert marked(desk, inbox)["Bo Wu"].status == "scored" and not desk.results("Week 1").unplaced


def test_a_zip_is_read_where_it_lies_and_has_limits(desk, inbox, home, monkeypatch):
    with zipfile.ZipFile(archive := inbox / "all.zip", "w") as out:
        out.writestr("../../Ana/voice.wav", sound(1))
        out.writestr("__MACOSX/._Bo Li.wav", b"x")
        out.writestr("Bo Wu.wav", SILENCE.to_wav())
        out.writestr("_chat.txt", "Bo Li: hello")
    assert [one.status for one in marked(desk, archive).values()] == [
        "scored",
        "missing",
        "no_speech",
    ]
    assert not list(inbox.parent.rglob("*.wav")) and not desk.results("Week 1").unplaced
    for limit, cause in (("MOST_FILES", "more than 1 files"), ("ZIP_BYTES", "unpacks to more")):
        monkeypatch.setattr(f"coach.homework.files.{limit}", 1)
        with pytest.raises(SaysoError, match=cause):
            marked(desk, archive)


def test_each_student_is_followed_over_the_weeks(coach, desk, inbox, clock):
    (inbox / "Ana.wav").write_bytes(sound(1))
    coach.listener.wrong = {"cake"}
    marked(desk, inbox)
    clock.advance(days=7)
    coach.listener.wrong = set()
    desk.set_homework("Week 2", "It is late.", "evening", None, None)
    ana = marked(desk, inbox, "Week 2")["Ana"]
    assert (ana.score, [one.score for one in ana.weeks]) == (100, [60])
    with pytest.raises(SaysoError, match="new name"):
        desk.set_homework("week 2", "Another text.", "Evening", None, None)


def test_names_stay_text_and_a_students_page_is_theirs_alone(coach, real, inbox, tmp_path):
    names = ["=cmd|Ana", "<script>Bo</script>", "../Cy", "Class", "CON"]
    coach.listener.wrong = {"think"}
    (desk := coach.homework).set_homework(
        "<b>W</b>", TEXT, "A", read_students("\n".join(names), "arabic"), None
    )
    for number in range(len(names)):
        (inbox / f"{number}.wav").write_bytes(sound(number))
    marked(desk, inbox, "<b>W</b>")
    for number, name in enumerate(names):
        desk.assign("<b>W</b>", f"{number}.wav", name)
    desk.comment("<b>W</b>", "../Cy", "<img src=x> Good work")
    write_results(desk.results("<b>W</b>"), real.narrator, out := tmp_path / "out")
    pages = {path.stem: path.read_text() for path in out.glob("*.html")}
    assert pages.keys() == {"class", "cmd-Ana", "script-Bo-script", "Cy", "Class-2", "CON-1"}
    assert not any(tag in page for page in pages.values() for tag in ("<script", "<b>", "<img"))
    own = pages["Cy"].partition("base64")[0]
    assert (
        'dir="rtl"' in own
        and "Good work" in own
        and "Ana" not in own
        and "What to practise" not in own
    )
    assert (
        list(csv.reader((out / "class.csv").read_text("utf-8-sig").splitlines()))[1][0]
        == "'=cmd|Ana"
    )
    desk.assign("<b>W</b>", "2.wav", "")
    write_results(desk.results("<b>W</b>"), real.narrator, out)
    assert not (out / "Cy.html").exists()
    (out / "class.csv").write_text("my own notes")
    with pytest.raises(SaysoError, match="did not write it"):
        write_results(desk.results("<b>W</b>"), real.narrator, out)


def test_a_class_is_in_the_teachers_backup_and_not_in_their_practice(
    coach, desk, inbox, make_coach, tmp_path, clock
):
    coach.listener.wrong = {"think"}
    (inbox / "Ana.wav").write_bytes(sound(1))
    marked(desk, inbox, keeps_copies=True)
    clock.advance(days=1)
    report = coach.reports.progress(coach.people.current())
    assert not (report.streak or report.due or report.sessions or report.sounds)
    coach.ownership.export("backup", backup := tmp_path / "b.zip", everyone=False)
    (inbox / "Ana.wav").unlink()
    other = make_coach(home=tmp_path / "other")
    assert "homework" in other.ownership.import_file(backup, "b.zip").message
    assert other.homework.results("Week 1") == desk.results("Week 1")
    assert other.homework.sound("Week 1", "Ana.wav").to_wav() == sound(1)
    assert "nothing new" in other.ownership.import_file(backup, "b.zip").message
    (colleague := coach.afresh(profile="Colleague")).people.learner()
    assert colleague.homework.everything() == ([], [])


@pytest.mark.parametrize("whole_class", [False, True])
def test_who_is_deleted_is_gone_for_good(desk, inbox, home, whole_class):
    (inbox / "Bo Wu.wav").write_bytes(sound(1))
    marked(desk, inbox, keeps_copies=True)
    desk.comment("Week 1", "Bo Wu", "Splendid")
    if whole_class:
        desk.delete_class("Evening")
    else:
        desk.delete_student("Evening", "Bo Wu")
        assert [one.name for one in desk.results("Week 1").students] == ["Ana", "Bo Li"]
    left = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"Bo Wu" not in left and b"Splendid" not in left and b"RIFF" not in left
    assert (inbox / "Bo Wu.wav").exists()


def test_the_model_reading_is_nobodys_and_a_renamed_file_is_one_students(desk, inbox):
    (inbox / "Bo Wu.mp3").write_bytes(Audio.from_wav(sound(1)).to_mp3())
    (inbox / "Ana.wav").write_bytes(sound(1))
    marked(desk, inbox)
    desk.give_score("Week 1", "Ana.wav", 55)
    (inbox / "Ana.wav").rename(inbox / "Bo Li.wav")
    assert [one.score for one in marked(desk, inbox).values()] == [None, 55, None]
    desk.assign("Week 1", "Bo Li.wav", "")
    assert [one.name for one in desk.results("Week 1").unplaced] == ["Bo Li.wav"]
    desk.delete_student("Evening", "Bo Li")
    assert not desk.results("Week 1").unplaced


def test_two_classes_never_mix_and_a_restore_brings_the_teachers_words(
    coach, desk, inbox, make_coach, tmp_path
):
    others = read_students("Ana\nCy\nDi")
    with pytest.raises(SaysoError, match="new name"):
        desk.set_homework("Week 1", TEXT, "Evening", others, None)
    (inbox / "Ana.wav").write_bytes(sound(1))
    marked(desk, inbox)
    (other := make_coach(home=tmp_path / "other")).homework.set_homework(
        "Week 1", TEXT, "Morning", others, None
    )
    for comment in ("", "Well read"):
        if comment:
            desk.comment("Week 1", "Ana", comment)
        coach.ownership.export("backup", backup := tmp_path / "b.zip")
        other.ownership.import_file(backup, "b.zip", is_the_same={"Learner": True})
    own, restored = (other.homework.results(name).students[0] for name in ("Week 1", "Week 1 (2)"))
    assert (own.status, restored.status, restored.comment) == ("missing", "scored", "Well read")


def test_a_score_among_other_voices_waits_for_the_teacher(coach, desk, inbox):
    coach.listener.wrong, coach.listener.other_voices = {"think"}, True
    (inbox / "Bo Li.wav").write_bytes(sound(1))
    student = marked(desk, inbox)["Bo Li"]
    assert not desk.results("Week 1").words and b"Other voices" in class_csv(desk.results("Week 1"))
    page = student_page("Week 1", student, coach.narrator)
    assert "other voices" in page and "Your score" not in page
    desk.give_score("Week 1", "Bo Li.wav", 70)
    assert "Your score: 70" in student_page("Week 1", marked(desk, inbox)["Bo Li"], coach.narrator)
