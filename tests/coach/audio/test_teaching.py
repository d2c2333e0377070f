"""What a teacher hears, through the real models and the voice."""

from operator import itemgetter
from pathlib import Path

import numpy as np
import pytest

from coach.audio.listener import listening_for
from scoring.marking.retries import contrast_between
from scripts.evaluation.synthesised import plainly
from scripts.measures import read_rows
from speech.audio import Audio
from speech.decode import decode_file
from speech.voice import Synthesizer
from tests.fetch import SECOND_VOICE
from tests.helpers import CASES, need_shared

LINE = "We painted the kitchen and called it a day."


def reader(real, model):
    voice = Synthesizer(model.require(), 1)
    return lambda spoken, text: real.listener.score(plainly(voice, spoken), text)[0]


@pytest.fixture(scope="module")
def read(real):
    return reader(real, real.settings.speaking_voice)


@pytest.fixture(scope="module")
def he_reads(real):
    return reader(real, SECOND_VOICE)


def marked(result):
    return [word.word for word in result.words if word.problem]


@pytest.mark.parametrize(
    ("text", "spoken", "word", "kind"),
    [
        ("We walk to school together.", "We walk to [[ ɛskˈuːl ]] together.", "school", "added"),
        ("She walked home after work.", "She [[ wˈɔːkɛd ]] home after work.", "walked", "added"),
        ("She looked at me again.", "She look at me again.", "looked", "ending"),
        ("I live near the station.", "I [[ lˈaɪv ]] near the station.", "live", "reading"),
        (
            "Yesterday I read the whole book.",
            "Yesterday I [[ ɹˈiːd ]] the whole book.",
            "read",
            "reading",
        ),
        (
            "We need to determine the cause.",
            "We need to [[ dɪtˈɜːmaɪn ]] the cause.",
            "determine",
            "swapped",
        ),
        ("They speak English well.", "They [[ ɛspˈiːk ]] English well.", "speak", "added"),
        ("We live on this street.", "We live on this [[ ɛstɹˈiːt ]].", "street", "added"),
        ("It is a very nice hotel.", "It is a very nice [[ hˈoʊtəl ]].", "hotel", "stress"),
    ],
)
def test_an_error_is_marked_and_named(read, text, spoken, word, kind):
    result = read(spoken, text)
    assert word in marked(result) and (result.tips[0].word, result.tips[0].kind) == (word, kind)


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("They raised $3M last year.", "They raised three million dollars last year."),
        ("It costs £12.50, I think.", "It costs twelve pounds fifty, I think."),
        ("The ticket is $14.50 today.", "The ticket is fourteen fifty today."),
        ("Henry VIII had six wives.", "Henry the eighth had six wives."),
        ("Send the file as JSON.", "Send the file as Jason."),
        ("It was late—we went home.", "It was late, we went home."),
        ("My friend Caoimhe lives here.", "My friend [[ kˈiːvə ]] lives here."),
        (
            "Let's call it a day.",
            "Okay, is it recording now? Let's call it a day. Good, I think that was fine.",
        ),
        ("It is a piece of cake.", "It is a piece, sorry. It is a piece of cake."),
        ("I am going to call you.", "I am [[ ɡˈʌnə ]] call you."),
        ("She is going to like it.", "She is gonna like it."),
    ],
)
def test_a_right_reading_is_not_marked(read, text, spoken):
    result = read(spoken, text)
    assert (marked(result), result.accuracy) == ([], 100)


@pytest.mark.parametrize("row", read_rows(CASES / "written-forms.jsonl"), ids=itemgetter("text"))
def test_a_written_form_passes_as_people_say_it(read, he_reads, row):
    result = (he_reads if "British" in row["kind"] else read)(row["spoken"], row["text"])
    assert (marked(result), result.accuracy) == ([], 100)


def test_a_wrong_stress_is_named_in_a_second_voice(he_reads):
    [tip] = he_reads("We stayed in a nice [[ hˈoʊtəl ]].", "We stayed in a nice hotel.").tips
    assert (tip.word, tip.kind) == ("hotel", "stress")


def test_a_british_form_is_mentioned_as_a_difference(he_reads):
    result = he_reads("Please check the [[ ʃˈɛdjuːl ]] today.", "Please check the schedule today.")
    assert "“schedule” the British way" in result.remark and result.praise


@pytest.mark.parametrize(("word", "other"), [("bad", "bed"), ("think", "sink"), ("sheep", "ship")])
def test_a_retry_is_decided_between_its_two_sounds(real, lexicon, word, other):
    text, contrasts = f"I said {word}.", contrast_between(word, other, 2, lexicon)
    clips = (real.narrator.model.line(f"I said {one}.").resampled() for one in (word, other))
    heard = (real.listener.score(clip, text) for clip in clips)
    assert [marked(listening_for(contrasts, one, text).score) for one in heard] == [[], [word]]


@pytest.mark.parametrize(
    ("text", "at", "other"),
    [("I think it is late.", 1, "sink"), ("Thank you very much.", 0, "sank")],
)
def test_a_retry_hears_a_slip_that_its_sentence_would_repair(real, lexicon, say, text, at, other):
    word = text.split()[at]
    contrasts = contrast_between(word, other, at, lexicon)
    heard = (real.listener.score(say(text.replace(word, one)), text) for one in (word, other))
    assert [marked(listening_for(contrasts, one, text).score) for one in heard] == [[], [word]]


@pytest.mark.parametrize(
    ("text", "word", "other"),
    [
        ("I like the kitchen.", "kitchen", "salad"),
        ("We went to the park.", "park", "cinema"),
        ("We think the shop is open. Please bring a small bag.", "think", "sink"),
    ],
)
def test_another_word_is_named(real, say, text, word, other):
    result = real.listener.score(say(text.replace(word, other)), text).score
    assert result.tips[0].lead == f"I heard “{other}” for “{word}”."


def test_a_stumble_does_not_cut_off_the_first_word(he_reads):
    result = he_reads("Please, um, close close the door.", "Please close the door.")
    assert "Please" not in marked(result) and result.repeated == ["close"]


def test_a_line_read_once_of_three_is_not_complete(read):
    result = read("Red lorry, yellow lorry.", "Red lorry, yellow lorry. " * 3)
    assert len(marked(result)) >= 8 and result.headline < 50


def test_a_word_that_turns_the_meaning_lowers_the_headline(read):
    assert read("I can go with you today.", "I can't go with you today.").headline <= 82


def test_every_word_has_a_score_for_each_expected_sound(read):
    result = read("We sank the teacher.", "We thank the teacher.")
    sounds = result.words[1].sounds
    assert [one.phone for one in sounds] == ["TH", "AE", "NG", "K"] and result.scorer_version == 4
    assert sounds[0].said == "S" and sounds[0].score < 50 < min(one.score for one in sounds[1:])


def test_pauses_repeats_and_rushing_never_raise_fluency(real, say):
    def score(samples):
        return real.listener.score(Audio(samples), LINE)[0]

    samples = say(LINE).samples
    smooth = score(samples)
    start, end = (round(16_000 * time) for time in (smooth.words[3].start, smooth.words[3].end))
    paused = [
        score(np.insert(samples, start, np.zeros(length))) for length in (8000, 24_000, 64_000)
    ]
    fluencies = [one.fluency for one in (smooth, *paused)]
    assert fluencies == sorted(fluencies, reverse=True)
    assert paused[-1].headline < 85 and paused[-1].tips[0].kind == "pause"
    stammer = score(np.insert(samples, start, np.pad(samples[start:end], (0, 2000))))
    assert stammer.fluency < smooth.fluency and "Read only" not in stammer.model_dump_json()
    rushed = score(real.narrator.voice.speak(LINE, 2.2).resampled().samples)
    assert rushed.words_per_minute > 260 and rushed.fluency < smooth.fluency


@pytest.mark.parametrize(
    ("word", "rival"), [("think", "sink"), ("cake", "cape"), ("very", "berry"), ("three", "tree")]
)
def test_the_voices_own_lone_word_passes_and_fails_as_its_rival(real, word, rival):
    audio = real.narrator.word(word).resampled()
    assert [marked(real.listener.score(audio, text)[0]) for text in (word, rival)] == [[], [rival]]


@pytest.mark.parametrize("line", ["I said cape.", "Go to sleep.", "I like this soup."])
def test_the_voice_finishes_a_last_consonant(real, line):
    assert marked(real.listener.score(real.narrator.line(line).resampled(), line).score) == []


def test_two_learners_whom_the_marks_once_misled(real):
    rows = {Path(row["audio"]).stem: row for row in read_rows(need_shared("learners/dev.jsonl"))}
    weak, casual = (
        real.listener.score(decode_file(Path(rows[name]["audio"])), rows[name]["text"])[0]
        for name in ("096150011", "096150009")
    )
    assert weak.headline < 65 and weak.tips and not weak.praise
    assert not any(
        tip.word == "going" and tip.sound and tip.sound.phone == "N" for tip in casual.tips
    )
