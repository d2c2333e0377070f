"""A step that asks for a whole speech, and its report."""

from functools import partial

from coach.core.errors import NotEnglishError
from coach.core.notes import Corrections, Reported
from coach.core.steps import Deliver
from coach.core.turns import Turn
from coach.practice.session import Session
from coach.terminal import keys, render
from coach.terminal.learner import ACTIONS, Learner, action_keys
from coach.terminal.screen import English, show, status, warn
from coach.tips.sound_names import sound_name
from scoring.delivery.rehearsal import Rehearsal, clock_time
from scoring.result import Score
from speech.audio import Audio


def show_report(score: Score, found: Rehearsal) -> None:
    render.words(score)
    for name, value in found.figures.items():
        before = f"{found.first[name]:.0f} → " if name in found.first else ""
        show((f"{name:<20}", "dim"), f"{before}{value:.0f}")
    lists = {
        f"Pace, each {found.pace_seconds:.0f} s": [str(one) for one in found.pace],
        "You stopped": [
            f"{one.seconds:g} s after “{score.words[one.after].word}” ({clock_time(score.words[one.after].end or 0)})"
            for one in found.pauses
        ],
        "You filled with": [f"{name} ({count})" for name, count in found.fillers.items()],
        "You often said": [f"{word} ({count})" for word, count in found.repeated.items()],
        "Words to practise": [score.words[at].word for at in found.words],
        "Sounds to practise": list(map(sound_name, found.sounds)),
        "You left out": [f"“{one}”" for one in found.left_out or []],
    }
    for name, items in lists.items():
        if items:
            show((f"{name:<20}", "dim"), " · ".join(items))


def _play_a_word(learner: Learner, audio: Audio, score: Score) -> None:
    wanted = keys.read_line("Which word? ").lower()
    found = [one for one in score.words if one.word.lower() == wanted and one.end]
    for word in found[:3]:
        learner.booth.play(partial(audio.excerpt, word.start or 0, word.end or 0))
    if found:
        learner.hear_word(wanted)
    else:
        warn("That word is not in your talk.")


def _wants_another_run(session: Session, learner: Learner, audio: Audio, turn: Turn) -> bool:
    if not (turn.score and (found := turn.note(Reported))):
        return False
    show_report(turn.score, found)
    for tip in turn.score.tips:
        learner.show_tip(tip)
    with status("Checking your sentences…"):
        checks = session.settled(turn).note(Corrections)
    for check in checks or []:
        render.check(check)
    if not turn.recording:
        learner.tell_once("The recording is not kept. To keep the next, add --keep-recordings.")
    options = {keys.ENTER: "finish", "t": "a second run", "m": "hear myself", "w": "hear a word"}
    while (key := learner.choose(options)) in "mw":
        if key == "m":
            learner.booth.play(lambda: audio)
        else:
            _play_a_word(learner, audio, turn.score)
    return key == "t"


def deliver(session: Session, learner: Learner, step: Deliver) -> None:
    for line in step.lines:
        show(English(line.text))
    learner.choose({keys.ENTER: "begin"})
    while True:
        take = learner.read(partial(session.take, step.key), action_keys(step))
        if isinstance(take, str):
            session.act(step.key, ACTIONS[take][0])
            return
        try:
            with status("Making your report…"):
                turn = session.keep(step.key, take)
        except NotEnglishError as error:
            warn(str(error))
            continue
        if not turn:
            learner.heard_nothing()
        elif not _wants_another_run(session, learner, take.finish(), turn):
            return
