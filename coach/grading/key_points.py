"""Whether an answer says each key point, by entailment. It needs no tutor, and it bounds one."""

import re
from collections.abc import Sequence
from functools import lru_cache

from coach.core.feedback import PointVerdict
from coach.grading.subjects import Subjects
from coach.grading.support import Support, is_in_the_past
from coach.language.built_in import Embed, Entail, Vectors
from content.questions import load_open_points
from scoring.grades import Said, by_entailment, open_by_entailment
from scoring.grammar.diff import content_words, is_negative, words_of
from scoring.text.forms import AUXILIARIES, lemmas, parts_of_speech, tagged_forms
from scoring.text.sentences import split_sentences

Credited = tuple[PointVerdict, float]

_MOST_SENTENCES = 12
_ONE_CLAIM = 16  # words; a longer point is a whole model answer
_SAME_POINT = 0.45  # a cosine
_FIRST_PERSON = {"you are": "I am", "yourself": "myself", "your": "my", "you": "I"}
_SECOND_PERSON = re.compile(rf"\b({'|'.join(_FIRST_PERSON)})\b(?!')", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[,;]|\b(?:and|but|so|because|if|when|until|unless|before|after)\b")
_FORBIDS = re.compile(
    r"\b(avoid|prevent|stop|reduce|protect|only|less|fewer|away|apart|separate)", re.IGNORECASE
)
_NO_DENIAL = re.compile(
    r"(?i)\b(not? (more|less|fewer|later) than|not (only|just)|no (limit|matter|doubt))\b"
)
_FLAT_DENIAL = re.compile(r"\b(never|nothing)\b", re.IGNORECASE)
_PERSONAL = re.compile(r"\b(i|me|my|we|us|our|your)\b", re.IGNORECASE)
_ABOUT_A_LACK = re.compile(r"\b(not|weakness|difficult|badly|mistakes?|fewer|disagreed)\b")


def _as_a_claim(point: str) -> str:
    """ "Call the doctor" is claimed by "I call the doctor"."""
    first, second, *_ = [*words_of(point.lower()), "", ""]
    is_an_order = tagged_forms(first, "VERB").get("VB") == first and (
        "NOUN" not in parts_of_speech(first)
        or not parts_of_speech(second)
        or second in ("down", "up", "it", "them", "your")
    )
    return f"I {point[0].lower()}{point[1:]}" if is_an_order else point


def _in_first_person(text: str) -> str:
    """The model takes "wash your hands" and "wash my hands" for opposites."""
    return _SECOND_PERSON.sub(lambda found: _FIRST_PERSON[found[0].lower()], text)


def _odds(entail: Entail, text: str, point: str) -> tuple[float, float]:
    """It also wants both sides of an "or", so the first side is tried alone."""
    text, claim = _in_first_person(text), _in_first_person(_as_a_claim(point))
    first_side = claim.partition(" or ")[0]
    ways = (
        {claim, f"{first_side}."} if first_side != claim and first_side.count(" ") > 2 else {claim}
    )
    entails, contradicts = max(entail(text, way) for way in ways)
    # It finds a contradiction in most right answers to a long point.
    return entails, contradicts * (len(words_of(point)) <= _ONE_CLAIM)


def _denies(text: str) -> bool:
    return is_negative(_NO_DENIAL.sub("", text))


def _is_a_list(text: str) -> bool:
    items = list(filter(None, map(content_words, re.split(r",|\band\b", text))))
    is_told = _PERSONAL.search(text) or any(word in AUXILIARIES for word in words_of(text.lower()))
    if is_told:
        return len(items) > 3 and all(len(item) == 1 for item in items)
    return len(items) > 2 and all(len(item) <= 3 for item in items)


def is_settled(checked: Credited, support: Support, points: int) -> bool:
    """The point was plainly made, or denied, or the answer only lists terms."""
    mark, earned = checked
    only_names = (
        points > 1 and any(map(_is_a_list, support.sentences)) and len(support.sentences) <= 2
    )
    return mark.verdict == "wrong" or earned >= 0.95 or only_names


def _is_denied_in_its_words(point: str, sentences: Sequence[str]) -> bool:
    """The model misses many a plain denial, such as "I don't wash off the dirt"."""
    wanted = {min(lemmas(word)) for word in content_words(point)}
    denied, affirmed = set[str](), set[str]()
    for clause in (one for sentence in sentences for one in _CLAUSE_END.split(sentence)):
        words = words_of(_NO_DENIAL.sub("", clause).lower())
        for at, word in enumerate(words):
            side = denied if is_negative(" ".join(words[:at])) else affirmed
            side |= lemmas(word) & wanted
    is_positive = not (_denies(point) or _FORBIDS.search(point))
    return (
        is_positive
        and len(denied - affirmed) >= min(2, max(1, len(wanted) / 2))
        and len(denied) > len(affirmed - denied) - 1
    )


def judge_closed(
    embed: Embed, entail: Entail, points: Sequence[str], supports: Sequence[Support]
) -> list[Credited]:
    sentences = supports[0].sentences
    cosines, judged = embed(points) @ embed(sentences).T, []
    subjects = Subjects([point for point in points if _as_a_claim(point) == point])
    swapped, answer = subjects.swapped(embed, sentences), " ".join(sentences)
    statements = " ".join(one for one in sentences if not _is_a_list(one))
    for point, own, support in zip(points, cosines, supports, strict=True):
        places = [
            at
            for at in (-own).argsort()
            if not subjects.is_of_another(point, sentences[at], answer)
        ]
        nearest = [
            Said(
                float(own[at]),
                *_odds(entail, sentences[at], point),
                turns_it_round=_denies(sentences[at]) != _denies(point),
                only_names=_is_a_list(sentences[at]) and not _is_a_list(point) and len(points) > 1,
                is_for_another=bool(cosines[:, at].max() > own[at] + 0.08),
            )
            for at in places[:3]
        ]
        whole = _odds(entail, statements, point)[0] if len(sentences) > 1 and statements else 0
        verdict, earned = by_entailment(nearest, whole, support.closeness, len(points) == 1)
        claims = split_sentences(point)
        if point in swapped or any(_is_denied_in_its_words(one, sentences) for one in claims):
            verdict, earned = "wrong", 0
        judged.append((PointVerdict.of(point, verdict, support.quote), earned))
    return judged


@lru_cache(maxsize=1)
def _known_points(embed: Embed) -> Vectors:
    return embed(list(load_open_points()))


def _borrowed(embed: Embed, point: str) -> list[str]:
    cosines, ways = _known_points(embed) @ embed([point])[0], list(load_open_points().values())
    nearest = [
        at
        for at in (-cosines).argsort()[:2]
        if cosines[at] > max(_SAME_POINT, cosines.max() - 0.15)
    ]
    return list(dict.fromkeys(way for at in nearest for way in ways[at])) or [point]


def tells_of_oneself(sentence: str) -> bool:
    """Or of something that happened, and not of how things are in general."""
    return bool(_PERSONAL.search(sentence)) or is_in_the_past(sentence)


def judge_open(
    embed: Embed,
    entail: Entail,
    points: Sequence[str],
    counts: Sequence[Sequence[str]],
    sentences: Sequence[str],
) -> list[Credited]:
    own, judged = list(filter(tells_of_oneself, sentences))[:_MOST_SENTENCES], []
    for at, point in enumerate(points):
        # The model lets "I have no skill" entail "I have a skill", so a denial is never asked.
        pairs = [
            (entail(sentence, way)[0], sentence)
            for way in (counts[at] if counts else _borrowed(embed, point))
            for sentence in own
            if not _denies(sentence)
            or (_ABOUT_A_LACK.search(way) and not _FLAT_DENIAL.search(sentence))
        ]
        chance, sentence = max(pairs, default=(0, ""))
        verdict, earned = open_by_entailment(chance)
        judged.append((PointVerdict.of(point, verdict, sentence), earned))
    return judged
