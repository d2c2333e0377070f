"""The tip for one word: what was heard, what went wrong in it, and what to try."""

from typing import Any

from coach.core.dictionary import lexicon
from coach.tips.sound_names import ipa_syllables, letters_of, sound_name
from content.sounds import load_sounds
from scoring.marking.priorities import faulty_phone, has_a_lesson, weakest_sound
from scoring.phonetics.lexicon import HISSING, Phones, unstressed
from scoring.result import SoundTip, Tip, WordFault, WordResult
from scoring.text.normalize import as_written
from scoring.text.spelling import with_stress

_CERTAIN = 0.6  # below this a sound is something to check, not something that was wrong
_HINTS = {
    "missing": "Take your time. Say “{word}” alone first, and then say the line again.",
    "substituted": "Listen to “{word}” slowly. Say it alone two times, and then in the line.",
    "unclear": "Listen to “{word}” slowly, and then say it in the same way.",
}
_ENDINGS = {
    ("ed", "T"): "Here “-ed” sounds like “t”. Say it softly at the end, and add no other sound.",
    ("ed", "D"): "Here “-ed” sounds like “d”. Say it softly at the end, and add no other sound.",
    ("ed", "long"): "After “t” or “d”, “-ed” sounds like “id”. It makes the word longer.",
    ("s", "S"): "Here “-s” sounds like “s”. Let a little air out at the end of the word.",
    ("s", "Z"): "Here “-s” sounds like “z”. Keep your voice on at the end of the word.",
    ("s", "long"): "Here the end sounds like “iz”. It makes the word longer.",
}


def _phones(word: WordResult) -> Phones:
    """With stress digits: the dictionary's form of the sounds that were expected."""
    said, written = tuple(one.phone for one in word.sounds), as_written(word.text)
    ways = lexicon().stressed(written[0]) if len(written) == 1 else []
    ways.sort(key=lambda way: with_stress(word.word, way) != word.stress)
    return next((way for way in ways if unstressed(way) == said or not said), ())


def _is_worth_quoting(word: WordResult) -> bool:
    has_digits = any(map(str.isdigit, word.heard or "")) and not any(map(str.isdigit, word.text))
    return bool(word.heard) and word.heard_is_sure and not has_digits


def _lead(word: WordResult) -> str:
    if word.problem == "missing":
        return f"I didn't hear “{word.word}”."
    if word.problem == "substituted":
        quoted = f"I heard “{word.heard}” for “{word.word}”."
        return (
            quoted if _is_worth_quoting(word) else f"“{word.word}” sounded like a different word."
        )
    return (
        f"“{word.word}” was not very clear."
        if word.problem
        else f"“{word.word}” can be a little better."
    )


def _letters(word: WordResult, at: int) -> tuple[int, int] | None:
    return word.sounds[min(at, len(word.sounds) - 1)].letters if word.sounds else None


def _sound_tip(phone: str, said: str | None, note: str, mouth: str | None = None) -> SoundTip:
    sounds = load_sounds()
    sound, confusion = sounds[phone], sounds[phone].confusion(said)
    return SoundTip(
        phone=phone,
        note=note,
        mouth=mouth or sound.mouth,
        pair=confusion.pairs[0] if confusion and said else None,
        as_in=sound.as_in,
        ipa=sound.ipa,
        said=said,
        said_as_in=sounds[said].as_in if said else None,
    )


def _one_sound(word: WordResult, phone: str, fault: WordFault) -> dict[str, Any]:
    span = _letters(word, fault.at)
    letters = word.text[slice(*span)].lower() if span else letters_of(phone)
    said = fault.said if fault.sureness >= _CERTAIN else None
    if said:
        note = f"Your “{letters}” sounded like the {sound_name(said)}."
    elif fault.kind == "dropped" and fault.sureness >= _CERTAIN:
        note = (
            f"I didn't hear the “{letters}” at the end."
            if fault.at == len(word.sounds) - 1
            else f"I didn't hear the “{letters}”."
        )
    elif load_sounds()[phone].as_in == word.word.lower():
        note = f"Check the “{letters}”."
    else:
        note = f"Check the “{letters}”. It sounds like the {sound_name(phone)}."
    sound = _sound_tip(phone, said, note)
    pair = f" Listen to “{sound.pair[0]}” and “{sound.pair[1]}”." if sound.pair else ""
    return {"sound": sound, "hint": sound.mouth + pair, "letters": span}


def _ending_rule(word: WordResult) -> tuple[str, str, tuple[int, int]]:
    ending = "ed" if word.word.lower().endswith("ed") else "s"
    *stem, last = (one.phone for one in word.sounds)
    is_long = (
        len(stem) > 2
        and stem[-1] in ("IH", "AH")
        and stem[-2] in ({"T", "D"} if ending == "ed" else HISSING)
    )
    end = word.text.index(word.word) + len(word.word)
    usual = _ENDINGS[ending, "D" if ending == "ed" else "Z"]
    return (
        ending,
        _ENDINGS.get((ending, "long" if is_long else last), usual),
        (end - len(ending), end),
    )


def _ending(word: WordResult, phone: str) -> dict[str, Any]:
    ending, rule, span = _ending_rule(word)
    sound = _sound_tip(phone, None, f"I didn't hear the “-{ending}” at the end.", rule)
    return {"sound": sound, "hint": rule, "letters": span}


def _added(word: WordResult, fault: WordFault) -> dict[str, Any]:
    text, count = word.word, len(word.sounds)
    span = _letters(word, fault.at)
    letters = (
        word.text[slice(*span)].lower()
        if span
        else letters_of(word.sounds[min(fault.at, count - 1)].phone)
    )
    if (
        text.lower().endswith("ed")
        and fault.at >= count - 1
        and word.sounds[-1].phone in ("T", "D")
    ):
        _, hint, span = _ending_rule(word)
        lead = f"I heard an extra sound at the end of “{text}”."
    elif fault.at == 0:
        lead = f"I heard an extra sound before “{text}”."
        hint = f"Start with the “{letters}”. Make no sound before it."
    elif fault.at == count:
        lead = f"I heard an extra sound after “{text}”."
        hint = f"Stop on the “{letters}”. Make no sound after it."
    else:
        lead = f"I heard an extra sound inside “{text}”."
        hint = f"Go straight to the “{letters}”. Listen: we do not always say every letter."
    return {"lead": lead, "hint": hint, "letters": span}


def _stress(word: WordResult, fault: WordFault) -> dict[str, Any]:
    phones = _phones(word)
    right, said = (
        with_stress(word.word, phones, at) if phones else None for at in (None, fault.at)
    )
    if not (right and said):
        return {"hint": "Listen for the strong part of the word. Make it long and strong."}
    strong = next((part for part in right.split("-") if part.isupper()), right)
    return {
        "lead": f"I heard “{said}”, but we say “{right}”.",
        "hint": f"Make “{strong}” long and strong. Say the other parts quickly.",
        "letters": _letters(
            word, next(at for at, phone in enumerate(phones) if phone.endswith("1"))
        ),
    }


def _reading(word: WordResult, phone: str, fault: WordFault) -> dict[str, Any]:
    tip = _one_sound(word, phone, fault)
    letters = word.text[slice(*tip["letters"])].lower() if tip["letters"] else letters_of(phone)
    hint = f"In this sentence, the “{letters}” sounds like the {sound_name(phone)}."
    hint += f" Say “{word.stress}”." if word.stress else ""
    return tip | {
        "lead": f"There are two ways to say “{word.word}”, and I heard the other one.",
        "hint": hint,
    }


def word_tip(word: WordResult, index: int) -> Tip:
    parts, stress = ipa_syllables(phones) if (phones := _phones(word)) else ([], None)
    hint = _HINTS[word.problem or "unclear"].format(word=word.word)
    tip = Tip(
        word=word.word,
        lead=_lead(word),
        hint=hint,
        index=index,
        syllables=parts,
        stress=stress,
        stressed=with_stress(word.word, phones) if phones else None,
    )
    fault, phone = word.fault, faulty_phone(word)
    if not has_a_lesson(word) and (at := weakest_sound(word)) is not None:
        fault, phone = WordFault(kind="unclear", at=at, sureness=0), word.sounds[at].phone
    if not fault:
        return tip
    if fault.kind in ("added", "stress"):
        details = (_added if fault.kind == "added" else _stress)(word, fault)
    elif not phone:
        return tip
    elif fault.kind == "ending":
        details = _ending(word, phone)
    else:
        details = (_reading if fault.kind == "reading" else _one_sound)(word, phone, fault)
    return tip.model_copy(update={"kind": fault.kind, **details})
