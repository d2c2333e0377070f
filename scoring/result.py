"""What a scored reading looks like, and the evidence that it can be scored again from."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, computed_field

from scoring.text.normalize import bare

SCORER_VERSION = 4  # raise it whenever the same recording or evidence may score differently
NOTHING_HEARD = "I didn't hear anything. Check your microphone, come closer, and try again."

Problem = Literal["missing", "substituted", "unclear"]
FaultKind = Literal["swapped", "dropped", "unclear", "ending", "added", "reading", "stress"]
Strictness = Literal["gentle", "normal", "strict"]


class HeardWord(BaseModel, frozen=True):
    text: str
    start: float  # seconds
    end: float
    confidence: float


class ClassicEvidence(BaseModel, frozen=True):
    method: Literal["classic"] = "classic"
    words: list[HeardWord]


class Slip(BaseModel, frozen=True):
    phone: str
    said: str | None  # None where it was dropped
    final: bool = False  # the word's last sound


class WordFault(BaseModel, frozen=True):
    """The likeliest thing to have gone wrong in a word."""

    kind: FaultKind
    at: int  # the sound; for `added` the one that follows, and for `stress` the vowel that got it
    said: str | None = None
    sureness: Annotated[float, AfterValidator(lambda chance: round(chance, 3))]


class SoundMark(BaseModel, frozen=True):
    phone: str  # with its stress digit
    score: float
    said: str | None = None
    leans_to: str | None = None  # a known confusion that fitted better, too faintly to mark
    nearer_to: list[str] = []  # rivals that win if it was one of the two; "" is no sound at all


class WordMark(BaseModel, frozen=True):
    """What the audio says about one piece of the target, before any threshold."""

    start: float | None
    end: float | None
    score: float | None  # None for a word that the dictionary lacks
    risk: float  # the calibrated chance that the word was said wrongly
    absent: bool = False
    is_unread: bool = False  # surely absent: the reader did not say it at all
    rival: str | None = None  # another word that the audio supports
    rival_is_sure: bool = True  # so it is worth quoting
    may_be_misheard: bool = False  # in free speech, where the word itself is the recogniser's
    is_british: bool = False  # said in its British form, which is no error
    fault: WordFault | None = None
    sounds: list[SoundMark] = []


class ExtraWord(BaseModel, frozen=True):
    text: str
    before: int  # the target piece that follows it


class CalibratedEvidence(BaseModel, frozen=True):
    method: Literal["calibrated"] = "calibrated"
    marks: list[WordMark | None]  # None for a piece that is only punctuation
    added: list[ExtraWord]
    repeated: list[str] = []
    other_text: bool = False
    other_voices: bool = False
    pronunciation: float
    fluency: float
    words_per_minute: float


StoredEvidence = Annotated[ClassicEvidence | CalibratedEvidence, Field(discriminator="method")]


class Contrast(BaseModel, frozen=True):
    """A mistake that a retry or a drill listens for."""

    word: int  # the target piece
    phone: str
    said: str | None = None  # "" for no sound at all; None for any of its usual rivals
    kind: FaultKind = "swapped"


class Provenance(BaseModel, frozen=True):
    """All that is needed to score a reading again without its recording."""

    evidence: StoredEvidence
    strictness: Strictness
    first_language: str | None
    scorer_version: int
    models: str
    contrasts: list[Contrast] = []


class SoundResult(BaseModel, frozen=True):
    phone: str
    score: float
    said: str | None = None
    leans_to: str | None = None
    letters: tuple[int, int] | None = None  # its start and end in the word's `text`


class WordResult(BaseModel, frozen=True):
    text: str
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    score: float | None = None
    problem: Problem | None = None
    heard: str | None = None
    heard_is_sure: bool = True  # false for a rough guess, which no tip quotes
    slip: Slip | None = None
    fault: WordFault | None = None
    sounds: list[SoundResult] = []
    stress: str | None = None  # as in "PER-son"
    is_british: bool = False

    @computed_field  # type: ignore[prop-decorator]
    @property
    def word(self) -> str:
        """The text without the punctuation around it."""
        return bare(self.text)


class SoundTip(BaseModel, frozen=True):
    phone: str
    note: str
    mouth: str
    pair: tuple[str, str] | None
    as_in: str = ""
    ipa: str = ""
    said: str | None = None
    said_as_in: str | None = None


class Tip(BaseModel, frozen=True):
    word: str
    lead: str
    hint: str
    translation: str | None = None  # of the lead and the built-in hint, where one was asked for
    source: Literal["tutor", "built-in"] = "built-in"
    kind: FaultKind | Literal["word", "extra", "repeat", "pause", "pace", "other_text"] = "word"
    index: int | None = None  # into `words`; None for a tip that is not about one of them
    letters: tuple[int, int] | None = None  # the part of that word's `text` to show
    sound: SoundTip | None = None
    syllables: list[str] = []  # IPA
    stress: int | None = None  # into `syllables`
    stressed: str | None = None  # as in "PER-son"


class Score(BaseModel, frozen=True):
    status: Literal["scored"] = "scored"
    method: Literal["classic", "calibrated"]
    heard: str
    accuracy: float
    clarity: float
    combined: float
    pronunciation: float | None = None
    fluency: float | None = None
    words_per_minute: float | None = None
    words: list[WordResult]
    added: list[str] = []
    repeated: list[str] = []
    other_text: bool = False  # the speaker said a different sentence
    other_voices: bool = False  # they could be heard too, so nothing counts against the speaker
    tips: list[Tip] = []
    praise: str | None = None  # only for a reading with no tip
    went_well: str | None = None  # what was good in a reading with tips
    remark: str | None = None  # on a difference that is no error, such as a British form
    advice: str | None = None  # about the microphone or the room
    notice: str | None = None  # why the classic rule was used unasked
    scorer_version: int | None = None  # None in attempts stored before it was given

    @computed_field  # type: ignore[prop-decorator]
    @property
    def headline(self) -> float:
        """The one number that the learner sees."""
        return self.combined if self.pronunciation is None else self.pronunciation


class NoSpeech(BaseModel, frozen=True):
    status: Literal["no_speech"] = "no_speech"
    message: str = NOTHING_HEARD
