import json

import pytest

from coach.core.translation import PLACE, Catalogue, Translator, translator
from content.catalogues import DOMAINS, languages, load_catalogue
from content.sounds import load_sounds
from scripts.messages import template
from tests.helpers import json_lines, sayso, write_manifest

MESSAGES = {
    "Next": ["Siguiente"],
    "good": ["bien"],
    "Grammar": ["Gramática"],
    "{number} of {lines}": ["{number} de {lines}"],
    "{count} days": ["{count} día", "{count} días"],
    "Hello, {name}!": ["¡Hola, {name}!"],
    "I heard “{heard}” for “{word}”.": ["En vez de “{word}” oí “{heard}”."],
    "It sounds like the {sound}.": ["Suena como {sound}."],
    "“{phone}” in “{as_in}”": ["“{phone}” en “{as_in}”"],
    "Stop. Try again.": ["Otra vez."],
}
TEXTS = [
    ("▶ Next", "▶ Siguiente"),
    ("Grammar: good", "Gramática: bien"),
    ("2 of 4", "2 de 4"),
    ("a piece of cake", "a piece of cake"),
    ("1 days · 203 days", "1 día · 203 días"),
    ("“th” in “this”, “o” in “hot”", "“th” en “this”, “o” en “hot”"),
    ("Hello, Next!", "¡Hola, Next!"),
    ("I heard “good” for “Next. {word}”.", "En vez de “Next. {word}” oí “good”."),
    (
        "It sounds like the “th” in “think”. Stop. Try again.",
        "Suena como “th” en “think”. Otra vez.",
    ),
]
CATALOGUE = Catalogue(messages=MESSAGES, forms=[int(n != 1) for n in range(200)])


@pytest.mark.parametrize(("english", "own"), TEXTS)
def test_a_text_finds_its_message_and_keeps_what_is_quoted(english, own):
    assert Translator(CATALOGUE)(english) == own


def test_a_line_that_may_be_practice_is_translated_whole_or_not_at_all():
    say = Translator(CATALOGUE)
    assert (say.wholly("Next, we eat."), say.wholly("Hello, Bo! Stop. Try again.")) == (
        None,
        "¡Hola, Bo! Otra vez.",
    )


@pytest.mark.parametrize("domain", DOMAINS)
def test_no_catalogue_lacks_a_message_or_one_of_its_places(domain):
    wanted = [one for one in template(domain) if one.id]
    assert len(wanted) > 1000 and {"spanish", "portuguese", "mandarin", "arabic"} <= {*languages()}
    for language in languages():
        catalogue = load_catalogue(language, domain)
        for message in wanted:
            own = catalogue.get(message.id)
            assert own, f"{language} lacks {message.id!r}: run python -m scripts.messages"
            forms, english = (
                ([own.string], message.id) if not own.pluralizable else (own.string, message.id[1])
            )
            assert len(forms) == (catalogue.num_plurals if own.pluralizable else 1)
            spare = {"count"} if own.pluralizable else set()  # Arabic has words for one and two
            for form in forms:
                assert form and {*PLACE.findall(form)} | spare == {*PLACE.findall(english)}, (
                    language,
                    english,
                )
        assert translator(language).catalogue.sounds.keys() <= load_sounds().keys()


def test_arabic_keeps_english_in_order():
    assert "\u2068sink\u2069" in translator("arabic")("I heard “sink” for “think”.")


def test_tips_and_edits_come_with_their_translation(real, say, tmp_path):
    (tmp_path / "a.wav").write_bytes(say("We sank the teacher.").to_wav())
    row = {"audio": "a.wav", "text": "We thank the teacher."}
    rows = [row | {"first_language": name} for name in ("Arabic", "klingon")]
    own, none = (
        one["tips"][0]
        for one in json_lines(
            sayso("score", "--manifest", write_manifest(tmp_path / "m.jsonl", rows)).stdout
        )
    )
    assert none["translation"] is None and own["lead"] == none["lead"]
    assert (
        "thank" in own["translation"]
        and translator("arabic").catalogue.sounds["TH"] in own["translation"]
    )
    assert "heard" not in own["translation"] and "tongue" not in own["translation"]
    checked = json.loads(
        sayso("check", "She have two brother.", "--first-language", "spanish", "--json").stdout
    )
    assert all(one["translation"] and one["translation"] != one["why"] for one in checked["edits"])


def test_the_terminal_follows_the_choice_and_leaves_the_practice_in_english(real):
    sayso("profile", "Ana", "--first-language", "spanish")
    sayso("settings", "own_language_first", "true")
    shown = sayso(
        "talk", "--typed", "--scenario", "at-a-restaurant", stdin="Water, please.\nGoodbye!\n"
    ).stdout
    say = translator("spanish")
    assert "What would you like to drink?" in shown and "Water, please." in shown
    assert (
        say("Order a drink.") in shown
        and say("You finished the talk.") in shown
        and "Your goals" not in shown
    )
