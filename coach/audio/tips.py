"""Tips written by code: the lead, the sound that went wrong, and a built-in hint."""

from content.sounds import load_sounds
from scoring.lexicon import Lexicon
from scoring.result import Score, Slip, SoundTip, Tip, WordResult
from scoring.score import worst_first
from scoring.syllables import syllables
from scoring.text.normalize import as_written, bare

MAX_TIPS = 3
_PRAISE = (
    "Well done! I heard every word clearly.",
    "Lovely! Every word was clear.",
    "Great reading! There is nothing to fix.",
)
_HINTS = {
    "missing": "Take your time. Say “{word}” alone first, and then say the whole line.",
    "substituted": "Listen to “{word}” slowly. Say it alone two times, and then in the line.",
    "unclear": "You are close. Say “{word}” slowly, and finish its last sound.",
}
_UNSTRESSED = {"AH0": "ə", "ER0": "ɚ"}


def with_tips(score: Score, lexicon: Lexicon) -> Score:
    """One to three tips, the worst word first; or praise, for a clean reading."""
    tips: dict[str, Tip] = {}
    for index in worst_first(score.words):
        word = score.words[index]
        tips.setdefault(bare(word.text).lower(), _word_tip(word, index, lexicon))
    chosen = list(tips.values())
    if score.added:
        extra = score.added[0]
        hint = "Read only the words that you see, and take your time."
        chosen.append(Tip(word=extra, lead=f"I heard an extra word: “{extra}”.", hint=hint))
    praise = None if chosen else _PRAISE[len(score.heard) % len(_PRAISE)]
    return score.model_copy(update={"tips": chosen[:MAX_TIPS], "praise": praise})


def _word_tip(word: WordResult, index: int, lexicon: Lexicon) -> Tip:
    text = bare(word.text)
    lead = {
        "missing": f"I didn't hear “{text}”.",
        "substituted": f"I heard “{word.heard}” for “{text}”.",
        "unclear": f"“{text}” was a little unclear.",
    }[word.problem or "unclear"]
    sound = _sound_tip(word.slip, text.lower(), word.heard or "") if word.slip else None
    hint = _HINTS[word.problem or "unclear"].format(word=text)
    if sound:
        hint = sound.mouth + (" Compare “{}” and “{}”.".format(*sound.pair) if sound.pair else "")
    parts, stress = _syllables(text, lexicon)
    return Tip(
        word=text, lead=lead, hint=hint, index=index, sound=sound, syllables=parts, stress=stress
    )


def _sound_tip(slip: Slip, word: str, heard: str) -> SoundTip:
    sounds = load_sounds()
    sound = sounds[slip.phone]
    if slip.said:
        note = f"Your “{sound.spelling}” sounded like “{sounds[slip.said].spelling}”."
    else:
        note = f"The “{sound.spelling}” sound{' at the end' if slip.final else ''} was missing."
    pairs = confusion.pairs if (confusion := sound.confusion(slip.said)) else ()
    own = (
        (word, heard.lower()) if heard.lower() != word and " " not in heard and not pairs else None
    )
    return SoundTip(phone=slip.phone, note=note, mouth=sound.mouth, pair=pairs[0] if pairs else own)


def _syllables(text: str, lexicon: Lexicon) -> tuple[list[str], int | None]:
    words = as_written(text)
    if len(words) != 1 or not (ways := lexicon.stressed(words[0])):
        return [], None
    parts = syllables(ways[0])
    stress = next((at for at, part in enumerate(parts) if any(p.endswith("1") for p in part)), None)
    return ["".join(map(_ipa, part)) for part in parts], stress


def _ipa(phone: str) -> str:
    return _UNSTRESSED.get(phone) or load_sounds()[phone.rstrip("012")].ipa
