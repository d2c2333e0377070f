"""One rule for the day."""

import pytest

from tests.fakes import Clock
from tests.helpers import begin, do_step, play


def report(coach):
    return coach.reports.progress(coach.people.learner())


def tile(coach):
    return coach.engine.mode("today").tile(coach.people.learner())


def do_parts(coach, day):
    """As a learner who goes Home after the last part, and never opens Today's own summary."""
    is_last = False
    while not is_last and (inner := coach.engine.enter_part(day)).id != day.id:
        is_last = day.step().lines[-1].label == "Now"
        play(inner)


def test_the_last_part_finishes_the_day(coach, clock):
    do_parts(coach, begin(coach, "today"))
    assert "Done for today" in tile(coach).feature
    clock.advance(days=1)
    assert report(coach).streak == 1


@pytest.mark.parametrize("start", ["2027-03-01T23:50", "2027-03-02T03:50"])
def test_practice_belongs_to_the_day_on_which_it_began(make_coach, clock, start):
    clock.now = Clock("2027-02-28T12:00").now
    play(begin(coach := make_coach(), short=True))
    clock.now = Clock(start).now
    day = begin(coach, "today")
    clock.advance(minutes=13)
    do_parts(coach, day)
    coach.engine.catch_up(day)
    clock.now = Clock("2027-03-02T12:00").now
    assert [str(one.date) for one in report(coach).days] == ["2027-02-28", "2027-03-01"]
    assert report(coach).streak == 2 and tile(coach).start.label == "Start today"
    assert "The idiom" in tile(coach).text


def test_a_lesson_that_is_taken_up_again_earns_the_day_of_its_end(coach, clock):
    do_step(begin(coach))
    clock.advance(days=3)
    play(begin(coach))
    assert [one.date for one in report(coach).days] == [clock().date()]


@pytest.mark.parametrize(
    "wanted", [{"mode": "read", "text": "I like tea."}, {"mode": "talk", "length": 1}]
)
def test_any_real_practice_earns_the_day(tutored, wanted):
    play(session := begin(tutored, **wanted))
    assert report(tutored).streak == 1
    session.discard()
    assert report(tutored).streak == 0


def test_one_listening_click_earns_nothing(coach):
    coach.listener.wrong = {"think", "thank", "three"}
    do_step(begin(coach, "read", text="I think we thank three."))
    coach.listener.wrong = set()
    day = begin(coach, "today")
    while day.step().part.offer.request["mode"] != "sound":
        day.act(day.step().key, "skipped")
    play(sound := coach.engine.enter_part(day), until="ear-2")
    sound.act("ear-2", "finished")
    day.act(coach.engine.catch_up(day).key, "finished")
    assert sound.step().summary.score is None and report(coach).streak == 0


def test_to_practise_more_leaves_the_day_done(tutored):
    do_parts(coach := tutored, day := begin(coach, "today", minutes=5))
    coach.engine.catch_up(day)
    more = begin(coach, "today", new=True)
    assert "Done for today" in tile(coach).feature
    more.act(more.step().key, "finished")
    assert "no score" not in more.step().summary.headline and report(coach).streak == 1


def test_an_idiom_that_is_known_gives_way_to_the_next(coach):
    play(begin(coach, "read", text="I like tea."))
    first = coach.engine.enter_part(day := begin(coach, "today"))
    first.act("learn", "known")
    assert coach.engine.catch_up(day).kind == "part"
    label, second = day.step().part.offer.label, coach.engine.enter_part(day)
    assert second.record.title != first.record.title and second.record.title in label
    assert coach.engine.enter_part(day).id == second.id
    assert play(second).score == day.step().summary.score == 100


def test_a_placement_that_was_ended_is_not_done(coach):
    play(placement := coach.engine.enter_part(day := begin(coach, "today")), until="line-3")
    placement.act("line-3", "finished")
    assert coach.engine.catch_up(day).lines[0].label == "Not finished"


def test_a_deleted_part_leaves_the_day(coach):
    play(begin(coach, "read", text="I like tea."))
    coach.listener.wrong = {"cake"}
    play(lesson := coach.engine.enter_part(day := begin(coach, "today")))
    assert coach.engine.catch_up(day).summary.score == report(coach).days[0].score < 100
    lesson.discard()
    assert day.step().summary.score is None and report(coach).days[0].score == 100
