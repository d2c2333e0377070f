import json
import threading

import pytest

from coach.core.errors import TutorError
from coach.core.notes import Correction, IdiomsUsed, Natural, PartnerReply
from coach.core.turns import Noted, Sentence
from coach.partner import replies as partner
from content.scenarios import load_scenarios
from scoring.delivery.pace import Delivery
from scoring.errors import SaysoError
from tests.helpers import begin, do_step, play, wait_for


def test_without_a_tutor_it_says_how_to_get_one(coach):
    with pytest.raises(TutorError, match="sayso setup"):
        begin(coach, "talk")


def test_the_reply_streams_before_the_correction(tutored):
    session = begin(tutored, "talk", scenario="client-call")
    events = list(session.feedback(session.answer("say-1", "She go to work.").id))
    assert events[0] == Sentence(text="That sounds nice.") and isinstance(events[1], Sentence)
    reply = next(one for one in events[2:] if isinstance(one.note, PartnerReply))
    assert not reply.turn.note(Correction)
    assert (events[-1].turn.note(Correction).corrected, events[-1].turn.note(Natural)) == (
        "She goes to work.",
        "Well, She goes to work.",
    )
    assert session.step().lines[0].text == reply.note.value


def test_a_slow_correction_stands_back_for_the_next_reply(tutored, ollama):
    session = begin(tutored, "talk")
    ollama.delay = 0.15
    first = threading.Thread(
        target=session.settled, args=[session.answer("say-1", "She go to work.")]
    )
    first.start()
    wait_for(lambda: len(ollama.requests) == 2)
    events = session.feedback(session.answer("say-2", "Yes.").id)
    next(one for one in events if isinstance(one, Noted) and one.turn.note(PartnerReply))
    ollama.delay = 0
    first.join()
    jobs = [next(iter(request["format"]["properties"])) for request in ollama.requests]
    assert jobs == ["reply", "corrected", "reply", "corrected", "reworded"]


def test_a_correction_goes_on_from_the_talk_so_that_ollama_need_not_read_it_again(tutored, ollama):
    session = begin(tutored, "talk")
    do_step(session, lambda step: "I have a sister.")
    assert do_step(session, lambda step: "She go to work.").note(Correction).why_source == "tutor"
    reply, correction, natural = (one["messages"] for one in ollama.requests[-3:])
    assert (
        reply[:-1] == correction[:-1] == natural[:-1] and reply[-3]["content"] == "I have a sister."
    )
    assert correction[-1]["role"] == "user" and "grammar" in correction[-1]["content"]


def test_the_partner_never_lectures_and_always_follows_up(tutored, ollama):
    ollama.queue = [{"reply": "You should say goes. One. Two. Three. Four."}]
    reply = do_step(begin(tutored, "talk")).note(PartnerReply)
    assert reply == f"One. Two. {load_scenarios()['small-talk'].prompts[0]}"


def test_a_long_talk_keeps_its_role_and_fits(tutored):
    scenario = load_scenarios()["job-interview"]
    messages = partner.conversation(
        tutored.tutor, scenario, [], [(f"{n} " + "word " * 40, "Go on?") for n in range(300)]
    )
    assert scenario.role in messages[0]["content"] and messages[-2]["content"].startswith("299")
    assert len(json.dumps(messages)) < 8000


@pytest.mark.parametrize("fault", ["refuses", "cut", "prose"])
def test_a_failed_reply_keeps_the_message_and_is_asked_again(tutored, ollama, fault):
    session = begin(tutored, "talk")
    ollama.fault = fault
    with pytest.raises(TutorError):
        do_step(session, lambda step: "Hello there.")
    assert (session.step().kind, session.history()["say-1"].text) == ("wait", "Hello there.")
    ollama.fault = None
    assert do_step(session).note(PartnerReply)


def test_a_finished_lesson_leads_to_a_short_talk_about_its_idiom(tutored, ollama):
    idiom = play(begin(tutored)).idiom
    session = begin(tutored, "talk", idiom=idiom)
    summary = play(session)
    assert session.history()["say-1"].note(IdiomsUsed) == [idiom] and len(session.history()) == 4
    assert "Fluency" not in summary.figures
    assert (
        idiom
        in next(one for one in ollama.requests if "reply" in one["format"]["properties"])[
            "messages"
        ][0]["content"]
    )


def test_the_scorecard_comes_from_the_evidence(tutored):
    delivery = Delivery(seconds=10, words=10, words_per_minute=60, pauses=1, fillers=1)
    session = begin(tutored, "talk")
    session.settled(
        session.answer("say-1", "She go to work by bus every single cold morning.", delivery),
    )
    session.act("say-2", "finished")
    summary = session.step().summary
    assert summary.figures == {"Fluency": 45, "Accuracy": 70, "Vocabulary": 90}
    assert "in one go" in summary.advice[0]
    assert (
        "fluency 45"
        in play(
            begin(tutored, "talk"), answer=lambda step: "I have to go to work now, so good-bye!"
        ).advice[1]
    )


def test_a_user_can_add_a_scenario(tutored, home):
    (home / "scenarios").mkdir(parents=True)
    (file := home / "scenarios" / "bank.json").write_text(
        '{"title": "Bank", "role": "You are a clerk.", "goals": []}'
    )
    with pytest.raises(SaysoError, match=r"bank\.json: opening"):
        begin(tutored, "talk", scenario="bank")
    file.write_text(
        '{"title": "Bank", "role": "You are a clerk.", "goals": [], "opening": "Next, please?"}'
    )
    assert begin(tutored, "talk", scenario="bank").step().lines[0].text == "Next, please?"
