"""Every figure and promise that the learner sees is true."""

import json

import pytest

from coach.core.errors import UnfinishedError
from coach.core.notes import Fixed, PartnerReply
from coach.core.turns import Noted
from coach.practice.modes.lesson import LessonRequest
from tests.fakes import SOUND
from tests.helpers import begin, do_step, play, sayso


def report(coach):
    return coach.reports.progress(coach.people.learner())


def tile(coach, mode):
    return coach.engine.mode(mode).tile(coach.people.learner()).text


def test_home_shows_the_days_best_lesson_even_while_another_is_open(coach, clock):
    play(begin(coach))
    coach.listener.wrong = {"day"}
    play(begin(coach, new=True, idiom="call it a day"))
    do_step(begin(coach, new=True))
    assert tile(coach, "lesson") == "✓ Done today, with a score of 100"
    clock.advance(days=1)
    assert tile(coach, "lesson") == "Today's idiom: “under the weather”"


def test_the_scorecard_waits_for_the_last_correction(tutored):
    session = begin(tutored, "talk", length=1)
    events = session.feedback(session.answer("say-1", "She go home now.").id)
    next(one for one in events if isinstance(one, Noted) and isinstance(one.note, PartnerReply))
    assert session.step().kind == "wait"
    assert play(session).figures["Accuracy"] == 25


def test_an_unchecked_message_is_not_counted_as_right(tutored, ollama):
    do_step(session := begin(tutored, "talk", length=2), lambda step: "I like tea.")
    ollama.fault = "refuses"
    summary = play(session, answer=lambda step: "She go home.")
    assert "Accuracy" not in summary.figures and "1 of your 2 messages" in summary.advice[0]


@pytest.mark.parametrize(
    ("last", "ends"),
    [
        ("Goodbye", True),
        ("Thank you, goodbye Nina", True),
        ("OK bye, see you!", True),
        ("I said goodbye to him.", False),
        ("Is it goodbye?", False),
    ],
)
def test_a_goodbye_ends_the_talk_and_costs_nothing(tutored, last, ends):
    do_step(
        session := begin(tutored, "talk"),
        lambda step: "My brother cooks fresh fish every cold Sunday.",
    )
    do_step(session, lambda step: last)
    assert (session.step().kind == "summary") == ends
    assert not ends or session.step().summary.figures["Vocabulary"] == 90


def test_another_sentence_counts_for_nothing(coach, clock):
    coach.listener.other_text, coach.listener.wrong = True, {"cake", "soup"}
    summaries = [play(begin(coach)), play(session := begin(coach, "read", text="I like the soup."))]
    assert [one.score for one in summaries] == [None, None] and list(session.history()) == [
        "line-1"
    ]
    assert session.history()["line-1"].score.tips[0].lead == "That was a different sentence."
    clock.advance(days=1)
    shown = report(coach)
    assert not (
        shown.days or shown.words or shown.sounds or shown.pace or shown.due or shown.idioms
    )


def test_the_real_models_tell_another_sentence_from_a_wrong_word(real, say):
    def scored(spoken, text):
        return real.listener.score(say(spoken), text)[0]

    other = scored("My brother likes football very much.", "The test was a piece of cake.")
    assert other.other_text and other.words_per_minute is None
    assert not scored("The best was a pair of cats.", "The test was a piece of cake.").other_text
    assert not scored("My brother likes football.", "cake").other_text


def test_a_disputed_word_comes_back_neither_at_once_nor_tomorrow(coach, clock):
    coach.listener.wrong = {"river"}
    session = begin(coach, "read", text="We saw the river. It was wide.")
    session.read_aloud("line-1", SOUND)
    session.dispute(session.read_aloud("line-1", SOUND).id, 3)
    assert session.step().text == "It was wide."
    clock.advance(days=1)
    assert report(coach).due == 0


def test_a_word_that_is_said_right_alone_stays_fixed(coach):
    coach.listener.wrong = {"river"}
    turn = do_step(session := begin(coach, "read", text="We saw the river."))
    coach.listener.wrong = set()
    session.retry_word(turn, 3, SOUND)
    assert coach.engine.turn(turn.id).note(Fixed) == [3] and session.step().kind == "summary"


def test_i_know_this_one_keeps_the_count_can_be_undone_and_bars_no_mistake(coach, clock):
    coach.listener.wrong = {"cake"}
    play(begin(coach))
    clock.advance(days=1)
    session = begin(coach, "review")
    for key in ("card-1", "card-2"):
        session.act(key, "known")
    assert (report(coach).idioms, report(coach).due) == (["a piece of cake"], 0)
    play(begin(coach, "read", text="I like cake."))
    coach.reports.undo_known(coach.people.learner(), "A piece of cake")
    assert report(coach).due == 2 and not coach.reports.known(coach.people.learner())


def test_the_review_tile_names_a_drill_that_would_start(coach):
    coach.listener.wrong = {"think"}
    play(begin(coach, "read", text="I think so. We think not. They think hard."))
    assert tile(coach, "review") == "Practise the “th” in “think”."


def test_yesterdays_unfinished_review_hides_no_card(coach, clock):
    play(begin(coach))
    clock.advance(days=1)
    begin(coach, "review")
    play(begin(coach))
    clock.advance(days=1)
    assert begin(coach, "review").step().position == "1 of 2"


def test_a_question_is_asked_once_for_all_of_its_missed_points(alone, clock):
    do_step(begin(alone, "interview", topic="DSA"), lambda step: "No idea.")
    clock.advance(days=1)
    summary = play(session := begin(alone, "review"), answer=lambda step: step.cards[0].answer)
    assert list(session.history()) == ["card-1"] and summary.headline == "You got 1 of 2 right."


def test_the_reviews_summary_agrees_with_its_ratings(coach, clock):
    coach.listener.wrong = {"cake"}
    play(begin(coach, "read", text="I like cake. We like cake. Tea is good."), until="line-2")
    clock.advance(days=1)
    do_step(session := begin(coach, "review"))
    coach.listener.wrong = set()
    session.read_aloud("card-1", SOUND)
    clock.advance(days=1)
    assert session.step().summary.headline == "You got 0 of 1 right." and report(coach).due == 1


def test_read_says_when_it_retries_only_some_marked_words(coach):
    coach.listener.wrong = {"big", "red", "cats", "like", "fish"}
    do_step(session := begin(coach, "read", text="Big red cats like fish."))
    assert "3 of your 5 marked words" in session.step().instruction


def test_estimates_are_labelled_and_no_topic_is_both_strongest_and_weakest(coach, real):
    summary = play(begin(coach, "interview", topic="DSA", length=1), answer=lambda step: "No idea.")
    assert "strongest" not in " ".join(summary.advice) and "is an estimate" in summary.advice[-1]
    assert (
        "2 estimated"
        in coach.engine.mode("interview").picker(coach.people.learner()).choices[0].detail
    )


def test_a_sentence_that_was_retried_and_then_skipped_does_not_count(tutored):
    play(session := begin(tutored), until="write-1")
    do_step(session, lambda step: "I like tea.")
    session.act("write-1", "skipped")
    assert play(session).figures["Writing"] == 100


def test_the_tutor_is_asked_again_as_soon_as_it_is_back(tutored, ollama):
    ollama.models, installed = [], ollama.models
    play(session := begin(tutored), until="write-1")
    turn = do_step(session)
    ollama.models = installed
    assert list(session.feedback(turn.id, again=True))[-1].note.is_final


def test_a_deleted_take_or_session_leaves_every_figure(make_coach, home, clock):
    coach = make_coach(keep_recordings=True)
    play(first := begin(coach))
    clock.advance(days=1)
    play(begin(coach))
    clean, coach.listener.wrong = report(coach), {"think"}
    turn = do_step(session := begin(coach, "read", text="I think so."))
    session.delete_take(turn.id)
    assert report(coach).model_dump(exclude={"sessions"}) == clean.model_dump(exclude={"sessions"})
    first.discard()
    assert (report(coach).streak, len(report(coach).days), len(report(coach).idioms)) == (1, 1, 1)


def test_a_lesson_can_be_ended_and_is_not_closed_unasked(coach):
    do_step(session := begin(coach))
    with pytest.raises(UnfinishedError):
        coach.engine.open(LessonRequest(new=True), may_replace=False)
    session.act("try1-1", "finished")
    assert session.step().summary.score is None and not coach.engine.unfinished(session.profile)


def test_the_history_command(coach):
    coach.listener.wrong = {"think"}
    turn = do_step(begin(coach, "read", text="I think so."))
    begin(coach).act("learn", "known")
    assert "I think so." in (listing := sayso("history").stdout) and "“a piece of cake”" in listing
    assert "*[th]ink*" in sayso("history", 1).stdout
    sayso("history", "--undo-known", "a piece of cake")
    sayso("history", "--delete-take", turn.id)
    assert [one["kind"] for one in json.loads(sayso("history", 1, "--json").stdout)] == ["skipped"]
    assert begin(coach).record.title == "a piece of cake"
