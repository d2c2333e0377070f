"""A learner's plan. It is not stored: it follows from the counts that every mode adds to."""

from collections import defaultdict
from datetime import date, timedelta
from typing import Literal, get_args

from pydantic import BaseModel

from coach.core.records import Profile
from coach.store import tallies
from coach.store.connection import Connection
from coach.tips.sound_names import sound_name
from content.practice import PATTERN_GUIDES
from content.sounds import load_sounds
from scoring.progress.needs import PATTERNS, Tries, faded, is_a_need, is_good, need, real_change

Stage = Literal["ear", "word", "sentence", "speech"]
STAGES: tuple[Stage, ...] = get_args(Stage)
STAGE_NAMES = {
    "ear": "hear it",
    "word": "say it in words",
    "sentence": "say it in sentences",
    "speech": "use it in your own words",
}
_DAYS, _MOST = 60, 6
_PASSED = 75  # percent


class Target(BaseModel, frozen=True):
    name: str  # a sound's symbol, or one of the patterns
    label: str
    stage: Stage
    next_step: str
    percent_right: int


class Change(BaseModel, frozen=True):
    name: str
    label: str
    then: int | None  # percent right; None if this is its first check
    now: int
    verdict: Literal["better", "worse", "no clear change", "first check"]

    def in_words(self) -> str:
        label = self.label[0].upper() + self.label[1:]
        if self.then is None:
            return f"{label}: {self.now}% right. Next week I compare with this."
        remarks = {"better": "That is real progress!", "worse": "It needs more practice."}
        doubt = "I can't see a clear change yet." + " That much can be chance." * (
            self.then != self.now
        )
        return (
            f"{label}: {self.then}% right then, {self.now}% now. {remarks.get(self.verdict, doubt)}"
        )


class LearningPlan(BaseModel, frozen=True):
    sounds: list[str]  # the most needed first
    targets: list[Target]  # those, and any patterns among them
    good: list[str]  # labels
    has_evidence: bool
    changes: list[Change]  # from the first check to the latest


def label_of(name: str) -> str:
    return PATTERN_GUIDES[name][0] if name in PATTERNS else sound_name(name)


def _by_name(rows: list[tallies.Tally]) -> dict[str, list[tallies.Tally]]:
    found: dict[str, list[tallies.Tally]] = defaultdict(list)
    for row in rows:
        found[row.name].append(row)
    return found


def _tries(row: tallies.Tally) -> Tries:
    return Tries(row.count, row.total)


def _passed_on(rows: list[tallies.Tally]) -> date | None:
    """The day of its latest practice, if that went well."""
    return (
        rows[-1].day
        if rows and rows[-1].count >= 3 and _tries(rows[-1]).percent_right >= _PASSED
        else None
    )


def check_days(db: Connection, profile_id: int) -> dict[str, list[tallies.Tally]]:
    """Each sound's placement and weekly checks, where it was said often enough to judge."""
    return _by_name(
        [one for one in tallies.since(db, profile_id, "check", date.min) if one.count >= 4]
    )


def changes(db: Connection, profile_id: int, names: list[str]) -> list[Change]:
    found, days = [], check_days(db, profile_id)
    for name in (one for one in names if one in days):
        first, latest = (_tries(days[name][at]) for at in (0, -1))
        verdicts: list[Literal["no clear change", "better", "worse"]] = [
            "no clear change",
            "better",
            "worse",
        ]
        is_first = len(days[name]) == 1
        found.append(
            Change(
                name=name,
                label=label_of(name),
                then=None if is_first else first.percent_right,
                now=latest.percent_right,
                verdict="first check" if is_first else verdicts[real_change(first, latest)],
            )
        )
    return found


def learning_plan(db: Connection, profile: Profile) -> LearningPlan:
    """Ages count from the latest practice, so that a break leaves the plan as it was."""
    latest = tallies.latest_day(db, profile.id, "sound") or date.max
    sounds, patterns, slips, stages = (
        _by_name(tallies.since(db, profile.id, kind, latest - timedelta(_DAYS)))
        for kind in ("sound", "pattern", "slip", "stage")
    )
    ranked, good = [], []
    for name, rows in (sounds | patterns).items():
        # Once it has held in free speech, only what comes after that can bring it back.
        held = _passed_on(stages[f"{name}:speech"]) or date.min
        tries = faded(
            ((latest - row.day).days, row.count, row.total) for row in rows if row.day > held
        )
        if is_a_need(tries):
            own = [
                row for slip, days in slips.items() if slip.startswith(f"{name}>") for row in days
            ]
            named = faded(((latest - row.day).days, row.count, 0) for row in own if row.day > held)
            confusions = load_sounds()[name].confusions if name not in PATTERNS else ()
            is_expected = any(profile.first_language in one.languages for one in confusions)
            open_stages = (
                one for one in STAGES[name in PATTERNS :] if not _passed_on(stages[f"{name}:{one}"])
            )
            stage: Stage = next(open_stages, "sentence")
            target = Target(
                name=name,
                label=label_of(name),
                stage=stage,
                next_step=STAGE_NAMES[stage],
                percent_right=tries.percent_right,
            )
            ranked.append((need(name, tries, named.times, is_expected), target))
        elif is_good(tries) and name not in PATTERNS:
            # Those that learners find hardest are the ones worth praise.
            languages = [
                language for one in load_sounds()[name].confusions for language in one.languages
            ]
            good.append((profile.first_language in languages, len(set(languages)), name))
    targets = [target for _, target in sorted(ranked, key=lambda pair: -pair[0])][:_MOST]
    checked = [name for name, days in check_days(db, profile.id).items() if len(days) > 1]
    return LearningPlan(
        sounds=[one.name for one in targets if one.name not in PATTERNS],
        targets=targets,
        good=[label_of(name) for *_, name in sorted(good, reverse=True)[:4]],
        has_evidence=bool(sounds),
        changes=[one for one in changes(db, profile.id, checked) if one.then is not None],
    )


def habits(db: Connection, profile: Profile) -> dict[str, float]:
    """For each sound of the plan, the most needed first, the share of its tries that it failed."""
    targets = learning_plan(db, profile).targets
    return {one.name: 1 - one.percent_right / 100 for one in targets if one.name not in PATTERNS}
