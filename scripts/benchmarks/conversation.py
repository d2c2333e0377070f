"""How long a learner waits for the partner's first sound, and for the next question."""

import time
from functools import partial
from operator import truediv
from pathlib import Path
from statistics import fmean, median

from coach.app import App
from coach.audio.dictation import Dictation
from coach.core.notes import Grading
from coach.core.turns import Noted, Sentence
from coach.partner import replies as partner
from coach.practice.modes.interview import InterviewRequest, NextQuestion
from coach.practice.modes.talk import TalkRequest
from coach.practice.session import Session
from scripts.benchmarks import feed_in_real_time, seconds
from scripts.evaluation.live import microphone
from scripts.measures import Figures
from speech.audio import Audio

_MESSAGES = (
    "It was good. I go to the park with my brother.",
    "We play football and after we eat pizza.",
    "I like cooking, but I don't have much time.",
    "My mother teach me to make soup when I was a child.",
    "Next month I want to visit my cousin in Spain.",
    "I have never been there, so I am a little nervous.",
    "I will stay for two week, and we will go to the beach.",
    "After that I must come back and look for a new job.",
)


def _in_saysos_order(coach: App, session: Session, audio: Audio, is_live: bool = True) -> float:
    # The tutor reads the talk ahead, but only for as long as the learner's take lasts.
    coach.lookahead.for_tutor.submit(session.prepare)
    transcribe = coach.listener.transcribe if is_live else lambda _: None
    dictation = Dictation(transcribe, coach.settings.silence_seconds, audio.rate)
    feed_in_real_time(dictation.take, microphone(audio))
    start, first = time.perf_counter(), 0.0
    heard = dictation.finish() or coach.listener.transcribe(dictation.take.finish())
    assert heard
    for event in session.feedback(
        session.answer(session.step().key, heard.text, heard.delivery).id
    ):
        if isinstance(event, Sentence) and not first:
            coach.narrator.line(event.text)
            first = time.perf_counter() - start
    return first


def _in_plain_order(coach: App, history: list[partner.Exchange], audio: Audio) -> None:
    heard = coach.listener.transcribe(audio, classic=True)
    assert heard
    messages = partner.conversation(
        coach.tutor, coach.library.scenarios()["small-talk"], [], history
    )
    reply = " ".join(partner.reply(coach.tutor, messages, heard.text, "And then?"))
    coach.checker.check(heard.text)
    coach.narrator.line(reply)
    history.append((heard.text, reply))


def talk(coach: App, data: Path) -> Figures:
    coach.listener.warm()
    clips = [coach.narrator.line(text).resampled() for text in _MESSAGES]
    session = coach.engine.open(TalkRequest(scenario="small-talk", new=True))
    session.prepare()  # loads the model, for both orders
    quick = [_in_saysos_order(coach, session, clip) for clip in clips]
    history: list[partner.Exchange] = []
    plain = [seconds(partial(_in_plain_order, coach, history, clip)) for clip in clips]
    return {
        "To the partner's first sound (s)": fmean(quick),
        "In the plain order (s)": fmean(plain),
        "Share of the plain order": sum(quick) / sum(plain),
        "The same in the worst turn": max(map(truediv, quick, plain)),
        "To the first sound in the last turn (s)": quick[-1],
    }


def script(coach: App, data: Path) -> Figures:
    coach = coach.afresh(tutor_model="none")
    coach.listener.warm()
    clips = [coach.narrator.line(text).resampled() for text in _MESSAGES]

    def wait(is_live: bool) -> float:
        session = coach.engine.open(TalkRequest(scenario="small-talk", new=True))
        return median(_in_saysos_order(coach, session, clip, is_live) for clip in clips)

    # The live talk goes first, so any line that is cached favours the other.
    live, afterwards = wait(is_live=True), wait(is_live=False)
    return {
        "To the script's first sound (s)": live,
        "With the take written down after its end (s)": afterwards,
        "Share": live / afterwards,
    }


def interview(coach: App, data: Path) -> Figures:
    """From the grade to the next question, with no embedding stored yet."""
    session = coach.engine.open(InterviewRequest(topic="DSA", new=True))
    session.prepare()
    events = session.feedback(session.answer(session.step().key, "It keeps items in order.").id)
    next(one for one in events if isinstance(one, Noted) and isinstance(one.note, Grading))
    wait = seconds(
        lambda: next(
            one for one in events if isinstance(one, Noted) and isinstance(one.note, NextQuestion)
        )
    )
    return {"The next question is ready (s)": wait}
