"""What a scored reading looks like, and the evidence that it can be scored again from."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, computed_field

from scoring.text.normalize import bare

SCORER_VERSION = 2  # raise it whenever the same recording or evidence may score differently
NOTHING_HEARD = "I didn't hear anything. Check your microphone, come closer, and try again."

Problem = Literal["missing", "substituted", "unclear"]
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


class WordMark(BaseModel, frozen=True):
    """What the audio says about one piece of the target, before any threshold."""

    start: float | None
    end: float | None
    score: float
    risk: float  # the calibrated chance that the word was said wrongly
    absent: bool = False
    rival: str | None = None  # another word that the audio supports
    slip: Slip | None = None


class ExtraWord(BaseModel, frozen=True):
    text: str
    before: int  # the target piece that follows it


class CalibratedEvidence(BaseModel, frozen=True):
    method: Literal["calibrated"] = "calibrated"
    marks: list[WordMark | None]  # None for a piece that is only punctuation
    added: list[ExtraWord]
    pronunciation: float
    fluency: float
    words_per_minute: float


StoredEvidence = Annotated[ClassicEvidence | CalibratedEvidence, Field(discriminator="method")]


class Provenance(BaseModel, frozen=True):
    """All that is needed to score a reading again without its recording."""

    evidence: StoredEvidence
    strictness: Strictness
    first_language: str | None
    scorer_version: int
    models: str


class WordResult(BaseModel, frozen=True):
    text: str
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    score: float | None = None
    problem: Problem | None = None
    heard: str | None = None
    slip: Slip | None = None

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


class Tip(BaseModel, frozen=True):
    word: str
    lead: str
    hint: str
    source: Literal["tutor", "built-in"] = "built-in"
    index: int | None = None  # into `words`; None for an added word
    sound: SoundTip | None = None
    syllables: list[str] = []  # IPA
    stress: int | None = None  # into `syllables`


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
    tips: list[Tip] = []
    praise: str | None = None
    advice: str | None = None  # about the microphone
    notice: str | None = None  # why the classic rule was used unasked


class NoSpeech(BaseModel, frozen=True):
    status: Literal["no_speech"] = "no_speech"
    message: str = NOTHING_HEARD
