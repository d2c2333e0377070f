"""Tips and reasons in the learner's language, with the sounds that it has too."""

from coach.core.feedback import Check
from coach.core.translation import Translator, translator
from scoring.result import Score, Tip


def own_sounds(tip: Tip, say: Translator) -> list[str]:
    """In English, as every message is."""
    known, sound = say.catalogue.sounds, tip.sound
    if not sound or tip.kind == "ending":
        return []
    wanted, said = known.get(sound.phone), known.get(sound.said or "")
    return [f"You have this sound in your language, in “{wanted}”."] * bool(wanted) + [
        f"What I heard is like the sound in “{said}”."
    ] * bool(said)


def with_translated_tips(score: Score, language: str | None) -> Score:
    if not (say := translator(language)).catalogue.messages:
        return score
    tips = [
        tip.model_copy(
            update={"translation": " ".join(map(say, (tip.lead, tip.hint, *own_sounds(tip, say))))}
        )
        for tip in score.tips
    ]
    return score.model_copy(update={"tips": tips})


def with_translated_edits(check: Check, language: str | None) -> Check:
    """A reason in a tutor's own words has no translation."""
    say = translator(language)
    edits = [
        fix.model_copy(update={"translation": own}) if (own := say(fix.why)) != fix.why else fix
        for fix in check.edits
    ]
    return check.model_copy(update={"edits": edits})
