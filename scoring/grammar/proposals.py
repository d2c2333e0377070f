"""From the tagger's chances to edits that a sentence may need. The ranker says which of them it does."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from scoring.grammar.diff import content_words, meaning_changes, words_of
from scoring.grammar.fixes import Proposal, Sentence
from scoring.grammar.form_reasons import BE, DO, HAVE, LINKING, MODALS, helper_of
from scoring.grammar.reasons import spelling
from scoring.grammar.strangers import irregular_forms, is_a_slip_for, is_a_word
from scoring.grammar.tags import DELETE, LEFT, OTHER, RELATIVE, RIGHT, Tagged, forms_of
from scoring.grammar.witnesses import PAST_TIME, is_past
from scoring.text.forms import (
    AUXILIARIES,
    DETERMINERS,
    PREPOSITIONS,
    PRONOUNS,
    lemmas,
    parts_of_speech,
    tagged_forms,
)

_WORTH_A_LOOK = 0.04
_FARTHEST = {LEFT: 4, RIGHT: 6}
_GROUPS = frozenset(
    "army audience band board cast choir class club committee council couple crew crowd family gang "
    "government group jury management orchestra police public staff team union".split()
)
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


def _is_no_fit_for_a_verb(sentence: Sentence, at: int) -> bool:
    word, helper = sentence.words[at], helper_of(sentence, at)
    forms, parts = tagged_forms(word, "VERB"), parts_of_speech(word)
    if (
        not parts & {"VERB", "NOUN", "ADJ"}
        or parts & {"ADV", "AUX"}
        or word in DETERMINERS | PRONOUNS
    ):
        return False
    if helper in DO | MODALS:
        return word != forms.get("VB") and sentence.word(at - 1) in PRONOUNS | {helper, "not"}
    if helper in HAVE:
        return word == forms.get("VBD") != forms.get("VBN")
    return not forms and helper in ("i", "we", "they", "he", "she", "please")


def guesses(
    sentence: Sentence, tagged: Tagged, strange: list[int], relative: Callable[[int], str | None]
) -> Iterator[Proposal]:
    """For words that English lacks, that cannot be the verb that their place needs, or that are in doubt."""
    doubts = dict(zip(tagged.spans, 1 - tagged.own[:, 0], strict=False))
    for at, span in enumerate(sentence.spans):
        is_ruled = at in strange or _is_no_fit_for_a_verb(sentence, at)
        is_suspect = is_ruled or doubts[span] > 2 * _WORTH_A_LOOK
        if is_suspect and not sentence.is_name(at) and (new := relative(at)):
            word = sentence.words[at]
            is_ruled = is_ruled or new in irregular_forms(word)
            is_a_slip = at in strange and is_a_slip_for(word, new)
            yield Proposal(*span, new, spelling(new) if is_a_slip else None, is_ruled=is_ruled)


def changes_the_time(sentence: Sentence, proposal: Proposal, context: str) -> bool:
    """Whether it moves a verb to or from the past, though nothing says when it happened."""
    old, new = sentence.text[proposal.start : proposal.end].lower(), proposal.new.lower()
    if proposal.reason or is_past(old) == is_past(new) or lemmas(old).isdisjoint(lemmas(new)):
        return False
    at = sum(start < proposal.start for start, _ in sentence.spans)
    helper, others = helper_of(sentence, at), sentence.words[:at] + sentence.words[at + 1 :]
    if (
        not is_a_word(old)
        or helper in BE | DO | HAVE | LINKING | MODALS | PREPOSITIONS | DETERMINERS
    ):
        return False
    is_told = PAST_TIME.search(f"{context} {sentence.text}") or any(
        map(is_past, others + words_of(context.lower()))
    )
    return (
        not is_told
        if is_past(new)
        else not any(lemmas(word) & {"let", "make", "help", "do"} for word in others)
    )


def loses_meaning(sentence: Sentence, proposal: Proposal) -> bool:
    """The tagger learned from annotators who knew what the speaker meant, and it does not."""
    old, new = sentence.text[proposal.start : proposal.end].lower(), proposal.new.lower()
    if proposal.reason or not is_a_word(old):
        return False
    following = sentence.word(sum(start < proposal.end for start, _ in sentence.spans))
    if old in ("more", "most") and not new:
        return following == tagged_forms(following, "ADJ").get("JJ")
    is_dropped = not content_words(new)
    return is_dropped and bool(meaning_changes(sentence.text, sentence.changed(proposal).text)[0])


def is_british(sentence: Sentence, proposal: Proposal) -> bool:
    """Whether it would make the verb singular in "The team are playing"."""
    at = sum(start < proposal.start for start, _ in sentence.spans)
    old, new = sentence.text[proposal.start : proposal.end].lower(), proposal.new.lower()
    is_singular = (old, new) in (("are", "is"), ("were", "was"), ("don't", "doesn't"))
    return sentence.word(at - 1) in _GROUPS and (
        is_singular or new == tagged_forms(old, "VERB").get("VBZ")
    )
