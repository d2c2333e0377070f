"""Whether an answer says each key point, by entailment. It needs no tutor, and it bounds one."""

import re
from collections.abc import Sequence
from functools import lru_cache

from coach.core.feedback import PointVerdict
from coach.tutor.built_in import Entail
from coach.tutor.support import Embed, Support, Vectors
from content.questions import load_open_points
from scoring.grades import Said, by_entailment, open_by_entailment
from scoring.text.diff import content_words, is_negative, words_of
from scoring.text.forms import lemmas, parts_of_speech, tagged_forms

Credited = tuple[PointVerdict, float]

_MOST_SENTENCES = 12
_SAME_POINT = 0.45  # a cosine
_CLAUSE_END = re.compile(r"[,;]|\b(?:and|but|while)\b")
_PERSONAL = re.compile(r"\b(i|me|my|we|us|our|your)\b", re.IGNORECASE)
_ABOUT_A_LACK = re.compile(r"\b(not|weakness|difficult|badly|mistakes?|fewer|disagreed)\b")


def _as_a_claim(point: str) -> str:
    """ "Call the doctor" is claimed by "I call the doctor"."""
    first, second, *_ = [*words_of(point.lower()), "", ""]
    is_an_order = tagged_forms(first, "VERB").get("VB") == first and (
        "NOUN" not in parts_of_speech(first)
        or not parts_of_speech(second)
        or second in ("down", "up")
    )
    return f"I {point[0].lower()}{point[1:]}" if is_an_order else point


def _is_a_list(text: str) -> bool:
    items = list(filter(None, map(content_words, re.split(r",|\band\b", text))))
    return len(items) > 2 and all(len(item) <= 2 for item in items)


def _swapped(embed: Embed, points: Sequence[str], sentences: Sequence[str]) -> set[str]:
    """The points whose claim the answer makes of another point's subject. Entailment overlooks that."""
    subjects = {
        point: lemmas(words[0])
        for point in points
        if _as_a_claim(point) == point and (words := content_words(point))
    }
    if len(set(subjects.values())) < max(2, len(subjects)):
        return set()

    def named(text: str) -> set[str]:
        return {
            point
            for point, forms in subjects.items()
            if any(forms & lemmas(word) for word in content_words(text))
        }

    def claim(text: str) -> str:
        return " ".join(word for word in words_of(text.lower()) if not named(word))

    clauses = [one for text in sentences for one in _CLAUSE_END.split(text) if len(named(one)) == 1]
    if len(named(" ".join(clauses))) < 2:
        return set()
    cosines = embed(list(map(claim, subjects))) @ embed(list(map(claim, clauses))).T
    found = set()
    for point, row in zip(subjects, cosines, strict=True):
        own = [point in named(one) for one in clauses]
        if row[[not one for one in own]].max(initial=-1) > row[own].max(initial=0) + 0.03:
            found.add(point)
    return found if len(found) > 1 else set()  # a swap has two sides


def judge_closed(
    embed: Embed, entail: Entail, points: Sequence[str], supports: Sequence[Support]
) -> list[Credited]:
    sentences = supports[0].sentences
    cosines, judged = embed(points) @ embed(sentences).T, []
    swapped = _swapped(embed, points, sentences)
    for point, own, support in zip(points, cosines, supports, strict=True):
        claim = _as_a_claim(point)
        nearest = [
            Said(
                float(own[at]),
                *entail(sentences[at], claim),
                turns_it_round=is_negative(sentences[at]) != is_negative(point),
                only_names=_is_a_list(sentences[at]) and not _is_a_list(point) and len(points) > 1,
                is_for_another=bool(cosines[:, at].max() > own[at] + 0.08),
            )
            for at in (-own).argsort()[:3]
        ]
        whole = entail(" ".join(sentences), claim)[0] if len(sentences) > 1 else 0
        verdict, earned = by_entailment(nearest, whole, support.closeness)
        if point in swapped:
            verdict, earned = "wrong", 0
        judged.append(
            (
                PointVerdict(
                    point=point,
                    verdict=verdict,
                    evidence=None if verdict == "missed" else support.quote,
                ),
                earned,
            )
        )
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


def _tells_of_oneself(sentence: str) -> bool:
    """Or of something that happened, and not of how things are in general."""
    words = words_of(sentence.lower())
    return bool(_PERSONAL.search(sentence)) or any(
        word == "were" or tagged_forms(word, "VERB").get("VBD") == word for word in words
    )


def judge_open(
    embed: Embed,
    entail: Entail,
    points: Sequence[str],
    counts: Sequence[Sequence[str]],
    sentences: Sequence[str],
) -> list[Credited]:
    own, judged = list(filter(_tells_of_oneself, sentences))[:_MOST_SENTENCES], []
    for at, point in enumerate(points):
        # The model lets "I have no skill" entail "I have a skill", so a denial is never asked.
        pairs = [
            (entail(sentence, way)[0], sentence)
            for way in (counts[at] if counts else _borrowed(embed, point))
            for sentence in own
            if not is_negative(sentence) or _ABOUT_A_LACK.search(way)
        ]
        chance, sentence = max(pairs, default=(0, ""))
        verdict, earned = open_by_entailment(chance)
        judged.append(
            (
                PointVerdict(
                    point=point, verdict=verdict, evidence=None if verdict == "missed" else sentence
                ),
                earned,
            )
        )
    return judged
