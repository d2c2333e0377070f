"""Whether the tutor's explanation is true of its correction."""

import re

from scoring.grammar.diff import Edit, words_of

MAX_WORDS = 40
_QUOTE = re.compile(r"(?<!\w)[\"“‘'](.+?)[\"”’'](?!\w)")
_BLAMES_NEXT = re.compile(
    r"(instead of|rather than|not|change|replace|remove|delete|drop)( the)?( word| verb)?\s*$", re.I
)
_BLAMES_LAST = re.compile(r"\s*(should|must|needs|is (wrong|incorrect|not|mis|unnec|redun))", re.I)
_OFFERS_NEXT = re.compile(r"(use|add|put|say|write|insert|should be|with)( the)?( word)?\s*$", re.I)
_ADDS_NEXT = re.compile(r"\b(add|insert)( the)?( word)?\s*$", re.I)
_VERBS = {"verb form", "subject and verb", "word endings"}
_NUMBER = {"singular and plural", "subject and verb", "word endings"}
# A grammar term may be named only if a change of one of these kinds was made.
_TERMS = {
    "article": {"articles"},
    "preposition": {"prepositions"},
    r"tense|\bpast\b|participle|gerund|infinitive": _VERBS,
    "plural|singular": _NUMBER,
    "agree": {"subject and verb"},
    "spel": {"spelling"},
    "capital": {"capital letters"},
    "order": {"word order"},
    "comma|punctuation|period|subjunctive|contraction|possessive|grammatically": set(),
}
# A named form must be there: the term, and what the corrected words then hold.
_FORMS = {
    "gerund|continuous|progressive": r"ing\b",
    "past perfect": r"\bhad\b",
    "present perfect": r"\b(has|have)\b",
}


def _lower(text: str) -> list[str]:
    return [word.lower() for word in words_of(text)]


def _holds(words: list[str], part: list[str]) -> bool:
    return any(words[start : start + len(part)] == part for start in range(len(words)))


def is_grounded(
    why: str, original: str, corrected: str, edits: list[Edit], rules: list[str]
) -> bool:
    """Every word that it criticises is in the message, and it is about a change that was made."""
    old, new = _lower(original), _lower(corrected)
    removed = {word.lower() for edit in edits for word in edit.old}
    added = {word.lower() for edit in edits for word in edit.new}
    inserted = {
        word.lower() for edit in edits if len(edit.new) > len(edit.old) for word in edit.new
    }
    recased = {
        word.lower()
        for edit, rule in zip(edits, rules, strict=True)
        if rule == "capital letters"
        for word in edit.old
    }
    about_a_change = False
    for quote in _QUOTE.finditer(why):
        words, before, after = _lower(quote[1]), why[: quote.start()], why[quote.end() :]
        in_old, in_new = _holds(old, words), _holds(new, words)
        went = in_old and (not in_new or not removed.isdisjoint(words))
        came = in_new and (not in_old or not added.isdisjoint(words))
        blamed = _BLAMES_NEXT.search(before) or _BLAMES_LAST.match(after)
        kept = in_new and all(old.count(word) <= new.count(word) for word in words)
        only_moved = kept and recased.isdisjoint(words)
        if not (in_old or in_new) or (blamed and (only_moved or not went)):
            return False
        if _OFFERS_NEXT.search(before) and not blamed and not came:
            return False
        if _ADDS_NEXT.search(before) and not inserted.intersection(words):
            return False
        about_a_change = about_a_change or went or came
    unquoted = _QUOTE.sub("", why.lower())
    terms_fit = all(
        kinds & set(rules) for term, kinds in _TERMS.items() if re.search(term, unquoted)
    )
    forms_fit = all(
        re.search(form, " ".join(added))
        for term, form in _FORMS.items()
        if re.search(term, unquoted)
    )
    numbers_fit = set(re.findall(r"\d+", why)) <= set(re.findall(r"\d+", original))
    return (
        about_a_change and terms_fit and forms_fit and numbers_fit and len(why.split()) <= MAX_WORDS
    )
