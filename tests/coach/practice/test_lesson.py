import pytest

from coach.core.errors import ConflictError, NotFoundError
from coach.core.notes import Compared, Correction, Hints
from coach.store import turns
from content.idioms import load_idioms
from tests.fakes import SILENCE, SOUND
from tests.helpers import begin, do_step, play

FIRST, SECOND = load_idioms()[:2]


def test_six_steps_with_the_tutor(tutored):
    session = begin(tutored)
    tutored.listener.wrong = {"cake"}
    play(session, until="try2-1")
    assert session.history()["try1-2"].text == "We think it is a piece of cake."
    assert session.history()["try1-2"].note(Hints)[0].source == "tutor"
    tutored.listener.wrong = set()
    assert do_step(session).note(Compared).points > 20
    play(session, until="write-1")
    for text in (
        "She go fast, it is a piece of cake.",
        "I like tea.",
        "Tests are a piece of cake.",
    ):
        do_step(session, lambda step, text=text: text)
    summary = play(session)
    read = [session.history()[f"read-{number}"].text for number in (1, 2, 3)]
    assert read == [
        "She goes fast, it is a piece of cake.",
        FIRST.examples[1],
        "Tests are a piece of cake.",
    ]
    assert summary.figures == {"Speaking": 100, "Writing": 80, "Reading aloud": 100}
    assert summary.score == 95


def test_without_a_tutor_nothing_is_graded_or_rehearsed(coach):
    session = begin(coach)
    summary = play(session, answer=lambda step: "She go for a piece of cake.")
    check = session.history()["write-1"].note(Correction)
    assert (check.status, check.idiom_found, check.grammar, check.idiom_use) == (
        "ungraded",
        True,
        None,
        None,
    )
    assert session.history()["read-1"].text == FIRST.examples[0]
    assert "Writing" not in summary.figures


def test_a_clean_reading_makes_no_model_call(tutored, ollama):
    play(begin(tutored), until="write-1")
    assert [list(request["format"]["properties"]) for request in ollama.requests] == [["examples"]]


def test_quitting_resumes_at_the_same_step_even_days_later(coach, make_coach, clock):
    play(first := begin(coach), until="try2-3")
    clock.advance(days=3)
    again = begin(make_coach())
    assert (again.id, again.step().key) == (first.id, "try2-3")


def test_one_idiom_a_day_unless_the_learner_is_keen(coach, clock):
    play(begin(coach))
    assert begin(coach).step().kind == "summary"
    play(extra := begin(coach, new=True))
    clock.advance(days=1)
    assert [extra.record.title, begin(coach).record.title] == [
        one.idiom for one in load_idioms()[1:3]
    ]
    assert begin(coach, idiom="Break the ICE").record.title == "break the ice"
    with pytest.raises(NotFoundError, match="Did you mean “break the ice”"):
        begin(coach, idiom="brake the ice")


def test_no_idiom_returns_until_all_are_done(coach, monkeypatch):
    monkeypatch.setattr("coach.core.library.load_idioms", lambda: load_idioms()[:3])
    titles = []
    for _ in range(5):
        play(session := begin(coach, new=True))
        titles.append(session.record.title)
    assert len(set(titles[:3])) == 3 and titles[3:] == titles[:2]


def test_a_known_idiom_is_skipped_and_earns_no_day(coach):
    begin(coach).act("learn", "known")
    assert begin(coach).record.title == SECOND.idiom
    assert coach.reports.progress(coach.people.learner()).days == []


def test_profiles_are_apart(coach, make_coach):
    play(begin(coach))
    other = make_coach(profile="Ben")
    assert begin(other).record.title == FIRST.idiom
    assert [one.reports.progress(one.people.learner()).streak for one in (coach, other)] == [1, 0]


def test_silence_gives_no_row_and_skipping_no_streak(coach):
    session = begin(coach)
    session.act("learn", "seen")
    assert session.read_aloud("try1-1", SILENCE) is None
    assert list(session.history()) == ["learn"]
    while (step := session.step()).kind != "summary":
        session.act(step.key, "skipped")
    assert step.summary.score is None and coach.reports.progress(coach.people.learner()).streak == 0


def test_a_repeated_submit_is_one_row_and_a_retry_is_another(coach):
    play(session := begin(coach), until="try1-1")
    first = session.read_aloud("try1-1", SOUND, attempt=1)
    assert session.read_aloud("try1-1", SOUND, attempt=1) == first
    second = session.read_aloud("try1-1", SOUND, request_key="k")
    assert second.attempt == 2 and session.read_aloud("try1-1", SOUND, request_key="k") == second
    with pytest.raises(ConflictError):
        session.read_aloud("try1-3", SOUND)
    do_step(session)
    with pytest.raises(ConflictError):
        session.read_aloud("try1-1", SOUND)


def test_a_check_lost_in_a_crash_is_made_before_reading_aloud(tutored):
    play(session := begin(tutored), until="write-1")
    for number in (1, 2, 3):
        session.answer(f"write-{number}", "She go for a piece of cake.")
    resumed = tutored.engine.session(session.id)
    assert resumed.step().kind == "wait"
    do_step(resumed)
    assert resumed.step().text == "She goes for a piece of cake."


def test_recordings_are_kept_only_by_choice(coach, make_coach, home):
    play(begin(coach))
    assert not list(home.rglob("*.wav"))
    play(begin(make_coach(keep_recordings=True), new=True))
    assert {one.source for one in coach.rescore(None, 1)} == {"evidence", "recording"}


def test_rescoring_tells_a_difference_from_another_version(coach):
    play(begin(coach), until="try1-4")
    with coach.database.write() as db:
        _, changed, older = turns.reading_ids(db, None)
        db.execute(
            "UPDATE turns SET score = json_set(score, '$.pronunciation', 1) WHERE id >= ?",
            (changed,),
        )
        db.execute(
            "UPDATE turns SET provenance = json_set(provenance, '$.scorer_version', 0) WHERE id = ?",
            (older,),
        )
    results = [(one.status, one.old, one.new) for one in coach.rescore(None, 2)]
    assert results == [("same", 100, 100), ("different", 1, 100), ("other_version", 1, 100)]
