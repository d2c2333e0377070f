"""What a turn leaves behind stays true through retries, disputes, deletes and restores."""

import pytest

from scoring.result import WordFault
from tests.fakes import SOUND, FakeListener
from tests.helpers import begin, do_step, play, sayso


def report(coach):
    return coach.reports.progress(coach.people.learner())


def targets(coach):
    return [one.name for one in coach.reports.plan(coach.people.learner()).targets]


class DropsEndings(FakeListener):
    def _mark(self, at, piece, phones):
        mark = super()._mark(at, piece, phones)
        fault = WordFault(kind="ending", at=len(phones) - 1, sureness=0.9)
        return mark.model_copy(update={"fault": fault}) if mark.fault else mark


@pytest.mark.parametrize("anew", [False, True])
def test_three_tries_at_one_line_make_no_habit(coach, anew):
    coach.listener.wrong = {"think"}
    for _ in range(3):
        begin(coach, "read", text="I think so.", new=anew).read_aloud("line-1", SOUND)
    assert targets(coach) == [] and [one.count for one in report(coach).words] == [1]


def test_disputed_words_leave_no_pattern(make_coach):
    coach = make_coach(listener=DropsEndings())
    coach.listener.wrong = {"walked"}
    session = begin(coach, "read", text="I walked home. We walked far. They walked back.")
    made = [session.read_aloud("line-1", SOUND)]
    for number in (2, 3):
        session.act(session.step().key, "skipped")
        made.append(session.read_aloud(f"line-{number}", SOUND))
    assert "endings" in targets(coach)
    for turn in made:
        session.dispute(turn.id, 1)
    assert targets(coach) == [] and not report(coach).sounds


def test_a_dispute_leaves_the_card_that_other_misses_earned(coach, clock):
    coach.listener.wrong = {"river"}
    do_step(begin(coach, "read", text="We saw the river."))
    turn = do_step(session := begin(coach, "read", text="The river was wide."))
    session.dispute(turn.id, 1)
    clock.advance(days=1)
    assert begin(coach, "review").step().text == "We saw the river."


def test_a_card_forgets_the_sentence_of_a_deleted_take(coach, clock):
    coach.listener.wrong = {"river"}
    turn = do_step(first := begin(coach, "read", text="My secret is the river."))
    do_step(begin(coach, "read", text="The river was wide."))
    first.delete_take(turn.id)
    clock.advance(days=1)
    assert begin(coach, "review").step().text == "The river was wide."


def test_a_deleted_interview_takes_its_cards_and_clips(coach, clock, real, home):
    play(session := begin(coach, "interview", topic="DSA", length=1), answer=lambda _: "No idea.")
    coach.narrator.line("My own words.")
    clock.advance(days=1)
    assert report(coach).due
    session.discard()
    assert report(coach).due == 0 and not list(home.glob("voice-cache/*"))


@pytest.mark.parametrize("name", ["stress", "clusters", "endings"])
def test_another_word_is_not_right_in_a_drill(make_coach, real, say, name):
    session = begin(make_coach(listener=real.listener), "sound", name=name, short=True)
    do_step(session)
    while session.step().kind == "repeat":
        session.read_aloud(session.step().key, say("I said banana."))
    summary = session.step().summary
    assert summary.score == 0 and "right 0 times" in summary.headline


def test_a_try_that_does_not_count_leaves_the_good_take(coach):
    do_step(session := begin(coach, "read", text="I like tea."))
    coach.listener.other_text = True
    assert session.read_aloud("line-1", SOUND).attempt == 2
    assert session.step().summary.score == 100
    coach.listener.other_text, coach.listener.wrong = False, {"tea"}
    last = session.read_aloud("line-1", SOUND)
    assert last.attempt == 3
    session.delete_take(last.id)
    assert session.step().summary.score == 100


def test_a_summary_does_not_ask_for_a_word_that_was_fixed(coach):
    play(session := begin(coach, short=True), until="try2-1")
    coach.listener.wrong = {"cake"}
    turn = do_step(session)
    coach.listener.wrong = set()
    session.retry_word(turn, 3, SOUND)
    assert "cake" not in " ".join(play(session).advice)


@pytest.fixture
def other(make_coach, coach, tmp_path):
    """The same person's other computer. `bring()` restores its backup here."""
    coach.change_settings(keep_recordings=True)
    coach.people.learner()
    coach.ownership.export("backup", backup := tmp_path / "b.zip")
    there = make_coach(home=tmp_path / "other", keep_recordings=True)
    there.ownership.import_file(backup, "b")

    def bring():
        there.ownership.export("backup", backup)
        return coach.ownership.import_file(backup, "b").message

    there.bring = bring
    return there


def test_a_restore_keeps_first_and_latest_in_order(coach, other, clock):
    do_step(begin(other, "read", text="I like tea."))
    clock.advance(days=3)
    do_step(begin(coach, "read", text="I like tea."))
    other.bring()
    [pair] = report(coach).recordings
    assert (pair.latest.date - pair.first.date).days == 3


def test_a_restore_keeps_both_sides_of_a_shared_day(coach, other, clock):
    coach.listener.wrong = other.listener.wrong = {"think"}
    do_step(begin(other, "read", text="I think so."))
    clock.advance(minutes=5)
    do_step(begin(coach, "read", text="We think not."))
    other.bring()
    assert [(one.name, one.count) for one in report(coach).words] == [("think", 2)]


def test_a_restore_with_nothing_new_brings_nothing_back(coach, other, clock):
    other.listener.wrong = {"think"}
    do_step(begin(other, "read", text="I think so."))
    other.bring()
    [turn] = (session := coach.engine.session(report(coach).sessions[0].id)).attempts()
    session.delete_take(turn.id)
    clock.advance(days=1)
    before = report(coach)
    assert "nothing new" in other.bring() and report(coach) == before and not before.due


def test_a_restored_today_goes_on_with_its_own_part(coach, other):
    do_step(begin(coach, "read", text="I like tea."))
    other.engine.enter_part(begin(other, "today"))
    other.bring()
    assert coach.engine.enter_part(begin(coach, "today")).record.mode == "placement"


def test_rehearse_compares_with_the_very_first_run(make_coach, real, say):
    coach = make_coach(listener=real.listener)
    session = begin(coach, "rehearse")
    first = session.read_aloud("run", say("Good morning, everyone."))
    session.read_aloud("run", say("Good morning, everyone. Today I will talk about our new shop."))
    later = begin(coach, "rehearse").read_aloud("run", say("Good morning."))
    assert later.notes["rehearsal"]["first"] == first.notes["rehearsal"]["figures"]


def test_rescore_gives_the_number_that_was_shown(coach):
    coach.listener.wrong = {"think"}
    turn = do_step(begin(coach, "read", text="I think so."))
    [again] = coach.rescore(None)
    assert again.old == again.new == turn.score.headline != turn.score.combined


def test_rescore_chooses_a_session_or_dates(coach, clock):
    for text in ("I like tea.", "I like milk.", "I like rice."):
        do_step(begin(coach, "read", text=text))
        clock.advance(days=1)
    assert '"turn": 2' in (one := sayso("rescore", "--session", 2, "--json").stdout)
    assert (
        one == sayso("rescore", "--since", "2027-03-02", "--until", "2027-03-02", "--json").stdout
    )
    assert one.count('"turn"') == 1
