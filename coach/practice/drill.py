"""A short drill of minimal pairs: first by ear, then by mouth."""

import random
from collections.abc import Iterator
from datetime import date

from pydantic import BaseModel

from coach.core.dictionary import lexicon
from coach.core.errors import NotFoundError
from coach.core.feedback import Outcome
from coach.core.records import Profile
from coach.core.steps import Choose, Line, Repeat
from coach.progress import trends
from coach.store.connection import Connection
from coach.tips.sound_names import letters_of
from content.sounds import Confusion, Sound, load_sounds
from scoring.marking.retries import contrast_between
from scoring.text.normalize import bare

_ROUNDS = 3
DRILLED_WORD = 2  # its place in "I said …"


class Drill(BaseModel, frozen=True):
    phone: str
    name: str
    mouth: str
    pairs: list[tuple[str, str]]
    played: list[str]  # the word of each pair that the learner hears

    @property
    def title(self) -> str:
        return f"The “{letters_of(self.phone)}” in “{load_sounds()[self.phone].as_in}”"


def choose_sound(name: str) -> Sound:
    for sound in load_sounds().values():
        if name.strip().lower() in (sound.phone.lower(), sound.spelling, sound.as_in, *sound.also):
            return sound
    names = ", ".join(f"{one.phone.lower()} ({one.as_in})" for one in load_sounds().values())
    raise NotFoundError(f"There is no sound “{name}”. Choose one of: {names}.")


def confusion_of(db: Connection, profile: Profile, sound: Sound, today: date) -> Confusion:
    """The sound that this learner says instead, or else one usual for their language."""
    own = {one.name: one.count for one in trends.most_frequent(db, profile.id, "slip", today)}
    return max(
        sound.confusions,
        key=lambda one: (
            own.get(f"{sound.phone}>{one.said or ''}", 0),
            profile.first_language in one.languages,
        ),
    )


def plan_drill(db: Connection, profile: Profile, sound: Sound, today: date) -> Drill:
    confusion = confusion_of(db, profile, sound, today)
    chance = random.Random(today.toordinal())
    pairs = (chance.sample(confusion.pairs, len(confusion.pairs)) * _ROUNDS)[:_ROUNDS]
    played = [chance.choice(pair) for pair in pairs]
    return Drill(
        phone=sound.phone, name=sound.spelling, mouth=sound.mouth, pairs=pairs, played=played
    )


def judged_choice(step: Choose, answer: str) -> Outcome:
    right = bare(answer).lower() == step.played
    message = "Yes! It was:" if right else "Not this time. It was:"
    return Outcome(right=right, answer=step.played, message=message)


def drill_steps(drill: Drill) -> Iterator[Choose | Repeat]:
    for number, (pair, played) in enumerate(zip(drill.pairs, drill.played, strict=True), 1):
        yield Choose(
            key=f"ear-{number}",
            title=drill.title,
            position=f"{number} of {len(drill.pairs)}",
            instruction="Listen. Which word do you hear?",
            played=played,
            options=list(pair),
        )
    for number, (word, other) in enumerate(drill.pairs, 1):
        yield Repeat(
            key=f"mouth-{number}",
            title=drill.title,
            position=f"{number} of {len(drill.pairs)}",
            instruction=f"Now say it. Make it different from “{other}”.",
            lines=[Line(label="How", text=drill.mouth)],
            text=f"I said {word}.",
            contrasts=contrast_between(word, other, DRILLED_WORD, lexicon()),
        )
