"""The built-in partner, through the real text models."""

import csv

import pytest

from coach.core.notes import Correction, Explained, Helped, PartnerReply, Progressed
from coach.core.turns import Sentence
from coach.partner.glossary import meanings_in
from coach.partner.helping import REQUESTS
from content.scenarios import load_scenarios
from scoring.text.forms import lemmas
from scripts.measures import read_rows
from tests.helpers import CASES, begin, do_step, need_shared, play


def say(session, *messages):
    """The last turn."""
    return [do_step(session, lambda step, said=one: said) for one in messages][-1]


@pytest.mark.parametrize("row", read_rows(CASES / "talks.jsonl"), ids=lambda row: row["message"])
def test_it_gives_the_help_that_is_asked_for_and_ticks_no_goal_for_a_question(alone, row):
    session = begin(alone, "talk", scenario=row["scenario"])
    met = say(session, *row["before"]).note(Progressed).goals if row["before"] else []
    turn = say(session, row["message"])
    assert (turn.note(Helped) or "no goal", session.step().met) == (row["wants"], met)
    assert row.get("word", "") in " ".join(one.word for one in turn.note(Explained) or [])


@pytest.mark.parametrize(
    ("scenario", "messages", "reply_has", "met"),
    [
        ("small-talk", ["My son was sick and we was in the hospital"], "sorry", None),
        ("at-a-restaurant", ["Nothing for drink now"], "eat", []),
        ("at-a-restaurant", ["Water please.", "There is a hair in my soup"], "sorry", [0]),
        ("at-a-restaurant", ["For me a tea. Where is the toilet?"], "restroom", [0]),
        ("at-the-bank", ["Who win the football yesterday?"], "not sure", []),
        ("small-talk", ["I go to the shop to bye milk"], "?", None),
    ],
)
def test_it_knows_what_kind_of_thing_was_said(alone, scenario, messages, reply_has, met):
    session = begin(alone, "talk", scenario=scenario)
    assert reply_has in say(session, *messages).note(PartnerReply).lower()
    assert met in (None, session.step().met)


@pytest.mark.parametrize("name", load_scenarios())
def test_its_own_suggestions_lead_through_ten_messages_to_a_natural_end(alone, name):
    session, said = begin(alone, "talk", scenario=name), []
    while (step := session.step()).kind != "summary":
        assert len(said) < 16, said
        said.append(
            say(session, step.helps["suggestion"]).note(PartnerReply).split("“")[1].split("”")[0]
        )
        last = say(session, said[-1])
    assert len(said) >= 8 and last.note(PartnerReply).endswith("Goodbye!"), said


def test_each_run_has_another_complication(alone):
    def complications():
        plan = alone.engine.mode("talk").plan(alone.people.learner(), request)
        play(alone.engine.open(request), answer=lambda step: "Goodbye!")
        return tuple(move.name for move in plan.scenario.script if move.interrupts)

    request = alone.engine.request({"mode": "talk", "scenario": "at-a-restaurant"})
    drawn = {complications() for _ in range(3)}
    assert len(drawn) == 3 and {len(one) for one in drawn} == {1}


@pytest.mark.parametrize("who", ["alone", "helped"])
def test_help_costs_no_turn_and_no_score(request, who, clock):
    coach = request.getfixturevalue(who)
    session = begin(coach, "talk", scenario="viewing-a-flat", length=1)
    opening = session.step().lines[0].text
    events = list(session.feedback(session.answer("say-1", "Sorry, you can repeat more slow?").id))
    spoken = [one for one in events if isinstance(one, Sentence)]
    assert " ".join(one.text for one in spoken) == opening and all(one.is_slow for one in spoken)
    for kind, message in [*REQUESTS.items(), ("meaning", "what means deposit")]:
        turn = say(session, message)
        assert (turn.note(Helped), turn.note(Correction), session.step().position) == (
            kind,
            None,
            "1 of 1",
        )
    say(session, "I am looking for a small apartment.")
    assert session.step().summary.figures["Accuracy"] == 100
    clock.advance(days=1)
    review = begin(coach, "review")
    while (step := review.step()).cards[0].answer != "deposit":
        review.act(step.key, "skipped")
    assert review.answer(step.key, "It is a deposit.").notes["outcome"]["right"]


def test_asking_for_help_alone_earns_no_day(alone):
    session = begin(alone, "talk")
    say(session, "What can I say?")
    session.act("say-2", "finished")
    assert not session.step().summary.earns_day


def test_the_advice_comes_from_the_talk(alone):
    session = begin(alone, "talk", scenario="at-a-restaurant")
    say(session, "Water.", "She go home every day.", "I will have the fish.", "Goodbye!")
    advice = " ".join(session.step().summary.advice)
    wanted = ("“Water.”", "She goes home every day.", "Ask for the check.")
    assert all(one in advice for one in wanted), advice


@pytest.mark.parametrize("name", load_scenarios())
def test_every_word_above_a1_has_its_meaning(name):
    with need_shared("word-levels.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["CEFR"] == "A1"]
    easy, one = (
        {word.lower() for row in rows for word in row["headword"].split("/")},
        load_scenarios()[name],
    )
    lines = [one.opening, one.last_question, one.farewell]
    for line in lines + [
        text for move in one.script for text in (move.say, move.ask, move.simpler, *move.suggest)
    ]:
        explained = {at for meaning in meanings_in(line, one.words) for at in meaning.places}
        words = [
            word.strip(".,?!:;") for at, word in enumerate(line.split()) if at not in explained
        ]
        assert not [
            w for w in words if w.isalpha() and w.islower() and easy.isdisjoint({w, *lemmas(w)})
        ], line


def test_an_own_script_in_the_plainest_form_is_followed(alone, home):
    (home / "scenarios").mkdir(parents=True)
    (home / "scenarios/pain.json").write_text(
        """{"title": "Pain", "role": "A nurse.", "opening": "When did it start?", "goals": ["Say when it started."],
        "script": [{"heard": ["It started on Monday.", "Two days ago."], "say": "Thank you.", "ask": "When did it start?", "goal": 0}]}"""
    )
    session = begin(alone, "talk", scenario="pain")
    assert say(session, "It start last Friday.").note(PartnerReply).startswith("Thank you.")
    assert session.step().met == [0]


def test_the_script_follows_its_goals_and_asks_again(alone):
    session = begin(alone, "talk", scenario="at-the-doctor")
    messages = (
        "My head hurts a lot.",
        "Yes, the student can stay.",
        "Blorp zzyzx qwrt.",
        "It started on Sunday.",
        "What should I do to get well?",
    )
    replies = [do_step(session, lambda step, said=one: said).note(PartnerReply) for one in messages]
    script = load_scenarios()["at-the-doctor"].script
    started, complication = script[1], next(one for one in script if one.interrupts)
    assert replies.pop(0).endswith(complication.ask)
    assert replies[0].endswith(started.ask) and replies[1].endswith(started.simpler)
    assert replies[1].startswith("Sorry") and "Rest at home" in replies[3]
    step = session.step()
    assert step.met == [0, 1, 2] and step.is_scripted
    do_step(session, lambda step: "Goodbye!")
    assert "You reached 3 of your 3 goals." in session.step().summary.advice


def test_the_script_takes_over_when_the_tutor_stops(helped, ollama):
    session = begin(helped, "talk", scenario="at-the-doctor")
    assert (
        do_step(session, lambda step: "I have a cold.")
        .note(PartnerReply)
        .startswith("That sounds nice.")
    )
    do_step(session, lambda step: "Yes, the student can stay.")
    ollama.fault = "refuses"
    turn = do_step(session, lambda step: "It start two days ago.")
    assert "when it started" in turn.note(PartnerReply) and turn.has_final(Correction)


def test_an_own_scenario_with_no_script_gets_its_prompts(alone, home):
    (home / "scenarios").mkdir(parents=True)
    (home / "scenarios/bank.json").write_text(
        '{"title": "Bank", "role": "A clerk.", "opening": "Yes?", "goals": ["Ask for a new card."], "prompts": ["Anything else?"]}'
    )
    session = begin(alone, "talk", scenario="bank")
    assert (
        do_step(session, lambda step: "I need a new card, please.")
        .note(PartnerReply)
        .endswith("Anything else?")
    )
    assert session.step().met == [0]


def test_a_number_is_an_answer_and_gibberish_earns_nothing(alone):
    session = begin(alone, "talk", scenario="phone-appointment")
    number = say(session, "555 0133")
    assert "understand" not in number.note(PartnerReply) and not number.note(Correction)
    say(session, "asdf qwrt", "bye")
    assert (session.step().summary.score, session.step().summary.earns_day) == (None, False)


def test_a_phrase_that_asks_for_help_meets_its_goal_and_a_last_goodbye_is_not_scored(alone):
    session = begin(alone, "talk", idiom="Could you say that again?", length=2)
    say(session, "Could you say that again?")
    assert len(session.step().goals) - 1 in session.step().met
    say(session, "I have lived in this town for two years.")
    assert not say(session, "Bye.").note(Correction)


def test_a_tapped_word_is_the_one_that_is_explained(alone):
    session = begin(alone, "talk", scenario="client-call")
    assert [one.word for one in say(session, "What does “explain” mean?").note(Explained)] == [
        "explain"
    ]
