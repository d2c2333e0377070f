from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from coach.core.errors import NothingDueError
from coach.web import views as released
from scoring.errors import SaysoError
from tests.helpers import begin, do_step, play


def streak(coach):
    return coach.reports.progress(coach.people.learner()).streak


def test_120_days_with_gaps(make_coach, clock):
    coach = make_coach(review_cap=6)
    asked, forgotten = defaultdict(list), "call it a day"
    for day in range(120):
        if not (20 <= day < 23 or 50 <= day < 80):
            if day < 15:
                play(begin(coach))
            count = 0
            for _ in range(2):  # coming back the same day does not lift the cap
                with suppress(NothingDueError):
                    session = begin(coach, "review")
                    while card := getattr(session.step(), "cards", [None])[0]:
                        assert card.answer not in released.Step.of(session.step()).model_dump_json()
                        do_step(
                            session,
                            lambda step: (
                                "no idea"
                                if step.cards[0].answer == forgotten
                                else step.cards[0].answer
                            ),
                        )
                        asked[card.answer].append(day)
                        count += 1
            assert count <= 6 and (day != 80 or count == 6)
        clock.advance(days=1)
    gaps = {idiom: [b - a for a, b in pairwise(days)] for idiom, days in asked.items()}
    assert len(gaps) == 15
    assert gaps.pop(forgotten)[:10] == [1] * 10
    assert all(one == sorted(one) and one[-1] > 10 and len(one) < 6 for one in gaps.values())


@pytest.mark.parametrize("start", ["2027-03-12T23:40", "2027-11-05T00:20"])
def test_the_streak_survives_daylight_saving(coach, clock, start):
    clock.now = datetime.fromisoformat(start).replace(tzinfo=clock.now.tzinfo)
    for _ in range(4):
        play(begin(coach))
        clock.advance(days=1)
    assert streak(coach) == 4
    clock.advance(days=1)
    assert streak(coach) == 0


def test_the_streak_survives_a_flight_over_the_date_line_and_back(coach, clock):
    trip = [
        ("03-01T20:00", "America/Los_Angeles"),
        ("03-03T08:00", "Australia/Sydney"),
        ("03-04T07:00", "Australia/Sydney"),
        ("03-03T19:00", "America/Los_Angeles"),
        ("03-05T09:00", "America/Los_Angeles"),
    ]
    streaks = []
    for time, zone in trip:
        clock.now = datetime.fromisoformat(f"2027-{time}").replace(tzinfo=ZoneInfo(zone))
        play(begin(coach, new=True))
        streaks.append(streak(coach))
    assert streaks == [1, 2, 3, 3, 4]


def test_every_mode_feeds_the_queue(tutored, clock, real):
    tutored.listener.wrong = {"soup"}
    play(begin(tutored, "read", text="I like tea. The soup is hot."))
    play(begin(tutored, "talk", length=1), answer=lambda step: "She go home.")
    play(
        begin(tutored, "interview", topic="DSA", length=1),
        answer=lambda step: step.question.key_points[0],
    )
    clock.advance(days=1)
    play(session := begin(tutored, "review"), answer=lambda step: step.cards[0].answer)
    steps = [session.step_of(key) for key in session.history()][:3]
    assert [(step.cards[0].kind, getattr(step, "text", "")) for step in steps] == [
        ("word", "The soup is hot."),
        ("sentence", "She goes home."),
        ("point", ""),
    ]
    clock.advance(days=1)
    assert (
        tutored.reports.progress(tutored.people.learner()).due == 1
    )  # the word failed again; the rest went well


def test_disputed_marks_and_known_idioms_stay_out(coach, clock):
    play(begin(coach))
    coach.listener.wrong = {"think"}
    turn = do_step(reading := begin(coach, "read", text="I think so."))
    for _ in range(2):
        reading.dispute(turn.id, 1)
    clock.advance(days=1)
    report = coach.reports.progress(coach.people.learner())
    assert (report.due, report.words, report.sounds) == (1, [], [])
    begin(coach, "review").act("card-1", "known")
    clock.advance(days=400)
    with pytest.raises(NothingDueError):
        begin(coach, "review")


def test_a_sound_that_keeps_failing_is_drilled_by_ear_then_mouth(coach):
    coach.listener.wrong = {"think"}
    play(begin(coach, "read", text="I think so. We think not. They think hard."))
    coach.listener.wrong = set()
    summary = play(session := begin(coach, "review"))
    steps = [session.step_of(key) for key in session.history()]
    assert [step.kind for step in steps] == ["choose"] * 3 + ["repeat"] * 3
    assert all("th" in step.options[0] and "s" in step.options[1] for step in steps[:3])
    assert summary.score == 100 and "day by day" in summary.advice[0]


def test_reading_retries_only_the_words_that_failed(coach):
    coach.listener.wrong = {"river"}
    play(session := begin(coach, "read", text="A title\n\nWe saw the river. It was wide."))
    assert [turn.text for turn in session.history().values()] == [
        "A title",
        "We saw the river.",
        "river",
        "It was wide.",
    ]
    assert (
        begin(coach, "read", text="One here.\nTwo here.", whole=True).step().text
        == "One here. Two here."
    )
    with pytest.raises(SaysoError, match="sentence by sentence"):
        begin(coach, "read", text="word " * 700, whole=True)
