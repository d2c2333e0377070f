import json

import pytest

from coach.core.notes import PartnerReply
from coach.progress.level import level_of_text
from content.idioms import load_idioms, load_phrases
from content.scenarios import load_scenarios
from scoring.text.idioms import contains_idiom
from scripts.measures import correlation, read_rows
from tests.helpers import begin, do_step, json_lines, need_shared, play, sayso, write_manifest


@pytest.fixture(scope="module")
def speakers():
    """Those that the fit left out, with their chat turns."""
    kept_out = {row["speaker"] for row in read_rows(need_shared("spoken/errors-dev.jsonl"))}
    rows = [
        row
        for row in read_rows(need_shared("spoken/interviews.jsonl"))
        if row["speaker"] in kept_out
    ]
    chat = [[one["text"] for one in row["turns"] if one["who"] == "learner"] for row in rows]
    return sorted(zip((row["level"] for row in rows), chat, strict=True))


def talk(coach, messages):
    session = begin(coach, "talk", new=True)
    for text in (one for one in messages if any(map(str.isalpha, one))):
        session.annotate(session.answer(session.step().key, text).id, PartnerReply(value="Go on?"))
    return coach.reports.level(session.profile)


def test_a_manifest_agrees_with_the_examiners_and_says_when_there_is_too_little(speakers, tmp_path):
    rows = [{"text": " ".join(turns)} for _, turns in speakers] + [{"text": "I like tea.", "id": 1}]
    *found, little = json_lines(
        sayso("level", "--manifest", write_manifest(tmp_path / "m.jsonl", rows)).stdout
    )
    assert correlation([one["level"] for one in found], [level for level, _ in speakers]) > 0.8
    assert (little["level"], little["id"]) == (None, 1) and "150" in little["message"]


def test_padding_and_punctuation_change_nothing(speakers):
    text = " ".join(speakers[5][1])
    plain = level_of_text(text).level
    assert level_of_text(text.upper().replace(".", "").replace(",", " um ")).level == plain
    assert level_of_text(f"{text} {text} {text}").level == pytest.approx(plain, abs=0.1)
    assert level_of_text("Although I would have preferred to stay, we left. " * 80).level is None


def test_a_suggestion_that_is_said_back_is_not_ones_own(alone):
    session = begin(alone, "talk", scenario="at-the-bank")
    suggested = do_step(session, lambda step: step.helps["suggestion"]).note(PartnerReply)
    do_step(session, lambda step: max(suggested.replace("”", "“").split("“"), key=len))
    assert alone.reports.level(session.profile).words == 0


def test_a_rise_is_shown_only_when_it_is_more_than_noise(tutored, speakers, clock):
    (_, low), (_, high) = speakers[2], speakers[-1]
    first = talk(tutored, low)
    assert first.low < first.high and first.can and first.rose_from is None
    clock.advance(days=60)
    assert talk(tutored, high).rose_from == pytest.approx(first.level, abs=1)
    assert json.loads(sayso("level", "--json").stdout)["level"] > first.level


def test_a_newcomer_gets_phrases_and_an_easy_partner(make_coach, real):
    coach, phrase = make_coach(built_in=real.built_in, new_to_english=True), load_phrases()[0]
    lesson = begin(coach, short=True)
    assert (lesson.step().lines[0].label, lesson.record.title) == ("Phrase", phrase.idiom)
    summary = play(lesson, answer=lambda step: f"I did not hear you. {phrase.idiom}")
    assert summary.figures["Writing"] == 100 and "idiom" not in str(
        [one.notes["check"]["idiom_note"] for one in lesson.attempts() if "check" in one.notes]
    )
    offers = [
        one.offer
        for one in coach.day_parts(lesson.profile, 10)
        if one.offer.request["mode"] == "talk"
    ]
    assert offers[0].request["scenario"] in {one.scenario for one in load_phrases()[:2]}
    session = begin(coach, "talk", scenario="at-a-restaurant")
    reply = do_step(session, lambda step: "Nothing for drink now").note(PartnerReply)
    assert session.step().is_slow and reply.endswith(
        load_scenarios()["at-a-restaurant"].script[1].simpler
    )


def test_the_course_follows_the_level_but_who_learns_idioms_keeps_them(
    ollama, make_coach, speakers
):
    chats = (chat for _, chat in speakers)
    beginners = min(chats, key=lambda chat: level_of_text(" ".join(chat)).level)

    def lesson_of(name, has_learned, **settings):
        coach = make_coach(profile=name, **settings)
        if has_learned:
            play(begin(coach, short=True))
        talk(coach, beginners)
        return begin(coach, new=True).record.title

    assert lesson_of("New", False) == load_phrases()[0].idiom
    assert lesson_of("Chose idioms", False, course="idioms") == load_idioms()[0].idiom
    assert lesson_of("Old hand", True) == load_idioms()[1].idiom


def test_every_phrase_is_whole():
    assert (
        len(load_phrases()) >= 120
        and {one.scenario for one in load_phrases()} == load_scenarios().keys()
    )
    for one in load_phrases():
        assert one.noun != "idiom" and all(
            contains_idiom(text, one.idiom, exactly=True) for text in one.examples
        )
