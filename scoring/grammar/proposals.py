"""From the tagger's chances to edits that a sentence may need. The ranker says which of them it does."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from scoring.grammar.fixes import Proposal, Sentence
from scoring.grammar.strangers import is_a_word
from scoring.grammar.tags import DELETE, LEFT, OTHER, RELATIVE, RIGHT, Tagged, forms_of
from scoring.text.forms import AUXILIARIES, tagged_forms

_WORTH_A_LOOK = 0.04
_FARTHEST = {LEFT: 4, RIGHT: 6}
_DO = ("do", "does", "did")


def _clause_end(sentence: Sentence, at: int, step: int) -> int:
    """The last word that way which no punctuation parts from this one."""
    while 0 <= at + step < len(sentence.words) and sentence.follows_a_space(max(at, at + step)):
        at += step
    return at


def _moves(sentence: Sentence, at: int, way: str, helper: str | None) -> Iterator[Proposal]:
    """With a `helper`, as from "What means this?" to "What does this mean?"."""
    step, word = (1 if way == RIGHT else -1), sentence.written(at)
    reach = min(_FARTHEST[way], abs(_clause_end(sentence, at, step) - at))
    plain = tagged_forms(sentence.words[at], "VERB").get("VB") if helper else None
    for other in range(at + step, at + step * (reach + 1), step):
        first, last = sorted((at, other))
        passed = [sentence.written(one) for one in range(first, last + 1) if one != at]
        moved = [*passed, word] if way == RIGHT else [word, *passed]
        if helper and plain and way == RIGHT and plain not in AUXILIARIES:
            moved = [helper, *passed, plain]
        yield Proposal(sentence.spans[first][0], sentence.spans[last][1], " ".join(moved))


def _own(
    sentence: Sentence, at: int, tag: str, helper: str | None, relative: Callable[[int], str | None]
) -> Iterator[Proposal]:
    word, span = sentence.words[at], sentence.spans[at]
    if tag in (LEFT, RIGHT):
        yield from _moves(sentence, at, tag, helper)
    elif sentence.is_name(at) and tag != "owner":
        return
    elif tag == DELETE:
        if len(sentence.words) > 1:
            yield Proposal(*span, "")
    elif tag == "owner":
        yield Proposal(*span, f"{sentence.written(at)}'s")
    elif (new := tag[1:] if tag.startswith("=") else forms_of(word).get(tag)) or (
        (tag in (RELATIVE, OTHER) or is_a_word(word)) and (new := relative(at))
    ):
        yield Proposal(*span, new)


def proposals(
    sentence: Sentence, tagged: Tagged, relative: Callable[[int], str | None]
) -> Iterator[Proposal]:
    """`relative` gives the word that the one at that place was most likely taken for."""
    places = {span: at for at, span in enumerate(sentence.spans)}
    ends = {end for _, end in sentence.spans}
    for row, span in enumerate([*tagged.spans, (len(sentence.text), 0)]):
        missing = tagged.likely(row, _WORTH_A_LOOK, is_before=True)
        words = {tag[1:]: chance for tag, chance in missing.items() if tag != OTHER}
        if span in places or span[0] in ends:
            for new, chance in words.items():
                yield Proposal(span[0], span[0], new, support=chance)
        helper = next((one for one in words if one in _DO), None)
        for tag, chance in tagged.likely(row, _WORTH_A_LOOK).items() if span in places else ():
            for one in _own(sentence, places[span], tag, helper, relative):
                yield replace(one, support=chance)
