"""A known mistake is listened for, and a noisy room counts against nobody."""

from coach.core.notes import Compared
from scoring.marking.retries import held_to
from scoring.result import CalibratedEvidence, Contrast, SoundMark, WordMark
from tests.fakes import SOUND
from tests.helpers import begin, do_step, play

LINE = "I think so."


def marked(turn):
    return [word.word for word in turn.marks.words if word.problem]


def slipped_once(coach):
    coach.listener.wrong = {"think"}
    turn = do_step(session := begin(coach, "read", text=LINE))
    coach.listener.wrong, coach.listener.nearly = set(), {"think"}
    return session, turn


def test_a_near_miss_passes_where_nothing_is_in_question(coach):
    coach.listener.nearly = {"think"}
    assert not marked(do_step(begin(coach, "read", text=LINE)))


def test_a_line_said_again_with_the_same_mistake_is_still_marked(coach):
    session, first = slipped_once(coach)
    again = session.read_aloud(first.step, SOUND)
    assert marked(again) == ["think"] and again.marks.tips[0].sound.phone == "TH"
    assert again.marks.headline < 80 and not again.marks.praise
    assert {one.status for one in coach.rescore(None)} == {"same"}
    coach.listener.nearly = set()
    assert session.read_aloud(first.step, SOUND).marks.praise


def test_a_word_said_again_with_the_same_mistake_is_not_fixed(coach, clock):
    session, first = slipped_once(coach)
    assert not session.retry_word(first, 1, SOUND).praise
    assert marked(do_step(session)) == ["think"]
    clock.advance(days=1)
    assert coach.reports.progress(session.profile).due == 1


def test_a_review_card_listens_for_the_mistake_that_made_it(coach, clock):
    play(slipped_once(coach)[0])
    clock.advance(days=1)
    assert marked(do_step(begin(coach, "review"))) == ["think"]


def test_a_drill_decides_between_its_two_words(coach):
    coach.listener.wrong = {"think"}
    play(begin(coach, "read", text="I think so. We think not. They think hard."))
    play(session := begin(coach, "review"), until="mouth-1")
    assert [(one.phone, one.said) for one in session.step().contrasts] == [("TH", "S")]
    assert "contrasts" not in session.step().model_dump()


def test_among_other_voices_nothing_counts_against_the_reader(coach, clock):
    coach.listener.wrong, coach.listener.other_voices = {"think"}, True
    summary = play(session := begin(coach, "read", text=LINE))
    [turn] = session.history().values()
    assert turn.marks.other_voices and not (marked(turn) or turn.marks.tips or turn.marks.praise)
    assert summary.score is None and summary.earns_day and "other voices" in summary.headline
    clock.advance(days=1)
    report = coach.reports.progress(session.profile)
    assert (report.due, report.words, report.sounds) == (0, [], [])


def test_a_clean_reading_among_other_voices_keeps_its_praise(coach):
    coach.listener.other_voices = True
    assert play(begin(coach, "read", text=LINE)).score == 100


def test_a_try_among_other_voices_proves_nothing_and_replaces_nothing(coach):
    session, first = slipped_once(coach)
    coach.listener.wrong, coach.listener.other_voices = {"think"}, True
    among = session.read_aloud(first.step, SOUND)
    assert among.score.other_voices and not among.note(Compared)
    assert session.history()[first.step].id == first.id
    coach.listener.wrong, coach.listener.other_voices = set(), False
    assert marked(session.read_aloud(first.step, SOUND)) == ["think"]


def test_a_heteronym_on_its_own_is_held_to_the_reading_of_its_sentence():
    def said(vowel):
        sounds = [SoundMark(phone=phone, score=100) for phone in ("R", vowel, "D")]
        mark = WordMark(start=0, end=1, score=100, risk=0, sounds=sounds)
        evidence = CalibratedEvidence(
            marks=[mark], added=[], pronunciation=100, fluency=100, words_per_minute=60
        )
        return held_to(evidence, [Contrast(word=0, phone="EH", said="IY", kind="reading")]).marks[0]

    assert said("EH1").fault is None
    assert (said("IY1").fault.said, said("IY1").sounds[1].phone) == ("IY", "EH1")
