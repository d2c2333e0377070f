"""What standard accents and everyday speech make of the dictionary's American forms."""

import re

from scoring.phonetics.lexicon import VOWELS, Lexicon, Phones

# Words that Britain and Australia say in another way altogether.
_BRITISH = {
    word: tuple(phones.split())
    for word, _, phones in (
        entry.strip().partition(" ")
        for entry in """
        schedule SH EH1 D Y UW0 L, privacy P R IH1 V AH0 S IY0, vitamin V IH1 T AH0 M IH0 N,
        tomato T AH0 M AA1 T OW0, garage G AE1 R AA0 ZH, herb HH ER1 B, leisure L EH1 ZH ER0,
        zebra Z EH1 B R AH0, yogurt Y AA1 G ER0 T, process P R OW1 S EH0 S, vase V AA1 Z,
        progress P R OW1 G R EH0 S, mobile M OW1 B AY0 L, fragile F R AE1 JH AY0 L, z Z EH1 D,
        missile M IH1 S AY0 L, fertile F ER1 T AY0 L, hostile HH AA1 S T AY0 L, ate EH1 T,
        sterile S T EH1 R AY0 L, agile AE1 JH AY0 L, versatile V ER1 S AH0 T AY0 L, mom M AH1 M,
        advertisement AH0 D V ER1 T IH0 S M AH0 N T, laboratory L AH0 B AA1 R AH0 T R IY0,
        aluminum AE2 L Y AH0 M IH1 N IY0 AH0 M, lieutenant L EH0 F T EH1 N AH0 N T, been B IY1 N,
        clerk K L AA1 K, ballet B AE1 L EY0, cafe K AE1 F EY0, brochure B R OW1 SH ER0,
        buffet B UH1 F EY0, debris D EH1 B R IY0, pasta P AE1 S T AH0, lever L IY1 V ER0,
        patent P EY1 T AH0 N T, dynasty D IH1 N AH0 S T IY0, oregano AO2 R IH0 G AA1 N OW0,
        basil B AE1 Z AH0 L, figure F IH1 G ER0, squirrel S K W IH1 R AH0 L, era IH1 R AH0,
        mustache M AH0 S T AA1 SH, pajamas P AH0 JH AA1 M AH0 Z, inquiry IH0 N K W AY1 R IY0,
        medicine M EH1 D S AH0 N, weekend W IY2 K EH1 N D, magazine M AE2 G AH0 Z IY1 N,
        cigarette S IH2 G AH0 R EH1 T, donate D OW0 N EY1 T, translate T R AE0 N Z L EY1 T,
        locate L OW0 K EY1 T, issue IH1 S Y UW0, tissue T IH1 S Y UW0, shone SH AA1 N,
        worry W AH1 R IY0, hurry HH AH1 R IY0, curry K AH1 R IY0, courage K AH1 R IH0 JH,
        current K AH1 R AH0 N T, thorough TH AH1 R AH0, borough B AH1 R AH0, what W AA1 T,
        from F R AA1 M, of AA1 V, was W AA1 Z, because B IH0 K AA1 Z, want W AA1 N T,
        anti AE1 N T IY0, semi S EH1 M IY0, direct D AY0 R EH1 K T, status S T EY1 T AH0 S,
        niche N IY1 SH, route R UW1 T, premier P R EH1 M IY0 ER0, patriot P AE1 T R IY0 AH0 T,
        controversy K AH0 N T R AA1 V ER0 S IY0, strawberry S T R AO1 B R IY0,
        ceremony S EH1 R AH0 M AH0 N IY0, asia EY1 SH AH0, version V ER1 SH AH0 N
        """.split(",")
    )
}
# These differ too little, or are too common, to be worth a remark.
_UNREMARKED = frozenset("what from of was because want been worry hurry curry mom".split())
# The south of England gives these the vowel of "father".
_BROAD_A = re.compile(
    r"(after|answer|ask|aunt|banana|basket|bath|blast|branch|brass|broadcast|calf|can't|cast|castle"
    r"|chance|class|command|craft|danc|demand|disaster|draft|example|fast|forecast|france|giraffe"
    r"|glance|glass|graph|grant|grasp|grass|half|halves|last|laugh|mask|master|nasty|pass|past|path"
    r"|plant|plaster|rather|raspberr|sample|staff|task|vast|advanc|advantage)"
    r"(e|e?s|e?d|ing|er|ers|est|y|ies|ly|ter|noon|wards?|rooms?|ports?|words?|mates?|ball)?"
)
_WITH_A_Y = re.compile(r"(new|[tdn]u(?![aeiou]{2}c|[^aeiou]{2}|r\b)|dew|stew)")
# The second word leans on the first, and each has a share of the sounds.
_RUN_TOGETHER = {
    tuple(words.split()): tuple(tuple(part.split()) for part in sounds.split("|"))
    for words, sounds in {
        "going to": "G AH1 N|AH0",
        "want to": "W AA1 N|AH0",
        "got to": "G AA1 D|AH0",
        "have to": "HH AE1 F|T AH0",
        "has to": "HH AE1 S|T AH0",
        "used to": "Y UW1 S|T AH0",
        "kind of": "K AY1 N D|AH0",
        "sort of": "S AO1 R D|AH0",
        "out of": "AW1 D|AH0",
        "lot of": "L AA1 D|AH0",
        "let me": "L EH1|M IY0",
        "give me": "G IH1|M IY0",
        "don't know": "D AH0|N OW1",
        "did you": "D IH1|JH UW0",
        "would you": "W UH1|JH UW0",
        "could you": "K UH1|JH UW0",
        "don't you": "D OW1 N|CH UW0",
    }.items()
}
_WEAK = {"and": "AH0 N", "him": "IH0 M", "her": "ER0", "his": "IH0 Z", "he": "IY0", "you": "Y AH0"}


def british_form(word: str, lexicon: Lexicon) -> Phones:
    """Empty unless it is another pronunciation altogether."""
    for ending in ("", "s", "es", "d", "ed", "ing", "ly"):
        for stem in (word.removesuffix(ending), word.removesuffix(ending) + "e"):
            if stem in _BRITISH and word.endswith(ending) and (not ending or len(stem) > 4):
                suffix = {"es": "s", "d": "ed"}.get(ending, ending)
                return lexicon.with_ending(_BRITISH[stem], suffix)
    return ()


def is_worth_a_remark(word: str) -> bool:
    return word not in _UNREMARKED


def _without_r(phones: Phones) -> Phones:
    """It is said only before a vowel. "Hair" and "here" glide to a weak vowel instead."""
    said: list[str] = []
    for before, phone, after in zip(("", *phones), phones, (*phones[1:], ""), strict=False):
        if after[:2] in VOWELS:
            said += ["AH0", "R"] if phone == "ER0" else [phone]
        elif phone == "R":
            said += ["AH0"] * (before[:2] not in ("AA", "AO"))
        else:
            said.append("AH0" if phone == "ER0" else phone)
    return tuple(said)


def in_england(word: str, phones: Phones) -> Phones:
    """By the rules that hold for whole classes of words."""
    text = " ".join(phones)
    if _BROAD_A.fullmatch(word):
        text = re.sub(r"AE(?!.*AE1)", "AA", text, count=1)
    if _WITH_A_Y.search(word):
        text = re.sub(r"\b([TDN]) UW", r"\1 Y UW", text)
    if re.search("[aeo]r(y|ies)$", word):
        text = re.sub(r"(?<=1 )(.*) (EH|AO)2 R IY0", r"\1 R IY0", text)
    if word.endswith(("ization", "isation")):
        text = re.sub(r"(AH|IH)0 Z EY1", "AY0 Z EY1", text)
    return _without_r(tuple(text.split()))


def with_weak_vowels(phones: Phones) -> Phones:
    """An unstressed "oo" inside a word fades, as in "schedule" and "education"."""
    text = " ".join(phones).replace("D Y UW0", "JH UW0")
    return tuple(re.sub(r"(?<=[YH] )U[HW]0(?= [^AEIOU])", "AH0", text).split())


def run_together(before: str, word: str, after: str) -> list[Phones]:
    """As "going" and "to" are in "gonna"."""
    return [
        _RUN_TOGETHER[pair][place]
        for place, pair in enumerate([(word, after), (before, word)])
        if pair in _RUN_TOGETHER
    ]


def weakened(before: str, word: str) -> list[Phones]:
    return [tuple(_WEAK[word].split())] if before and word in _WEAK else []
