"""Which of a word's letters make each of its sounds."""

from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate, pairwise

from scoring.phonetics.lexicon import VOWELS, Phones, unstressed
from scoring.phonetics.syllables import syllables
from scoring.text.normalize import plain_letters

# The usual spellings of each sound. Any vowel letter may also spell any vowel, at a higher cost.
_SPELLINGS = {
    phone: spellings.split(",")
    for phone, spellings in (
        pair.split("=")
        for pair in (
            "AA=o,a,al,ea AE=a,au,al AH=u,o,a,e,i,ou,oo,io,ai,ia,oe AO=o,a,aw,au,oo,ou,oa,al,augh,ough "
            "AW=ou,ow,ough AY=i,y,igh,ie,uy,eye,ye,eigh,ais,is EH=e,ea,a,ai,ie,ei,ue "
            "ER=er,ir,ur,or,ar,ear,our,ure,re,err,urr,ere,orr,arr,r EY=a,ai,ay,ey,ea,eigh,ei,aigh "
            "IH=i,e,y,ui,ee,ea,a,u,o,ie IY=ee,ea,e,y,ie,i,ey,ei,eo OW=o,oa,ow,oe,ough,ou OY=oi,oy "
            "UH=oo,u,oul,ou,o UW=oo,u,ew,ue,o,ou,ui,ough,wo,eau,oe,iew B=b,bb CH=ch,tch,t,ti D=d,dd,ed DH=th "
            "F=f,ff,ph,gh G=g,gg,gu,gh,gue,x HH=h,wh JH=j,g,dg,ge,dge,d K=k,c,ck,ch,q,cc,x,que L=l,ll,le "
            "M=m,mm,mb,mn N=n,nn,kn,gn NG=ng,n,ngue P=p,pp R=r,rr,wr,rh S=s,ss,c,sc,ps,st SH=sh,ti,ci,s,ss,ssi,ch,c "
            "T=t,tt,ed,th,bt TH=th V=v,f W=w,wh,u Y=y,i Z=z,s,zz,ss,es ZH=s,si,g,ge"
        ).split()
    )
}
_SILENT_LETTER, _UNWRITTEN_SOUND, _ODD_VOWEL, _ODD_LETTER = 1.0, 1.2, 0.8, 2.5

Span = tuple[int, int]


@lru_cache(maxsize=4096)
def letter_spans(word: str, phones: Phones) -> tuple[Span, ...]:
    """A sound with no letter of its own, like the s of "six", shares its neighbour's."""
    letters = "".join(plain_letters(letter)[:1] or letter for letter in word)
    # The cheapest way to spell the sounds so far, for each number of letters used.
    best: list[tuple[float, tuple[Span, ...]]] = [
        (_SILENT_LETTER * used, ()) for used in range(len(word) + 1)
    ]
    for phone in unstressed(phones):
        following: list[tuple[float, tuple[Span, ...]]] = []
        for end in range(len(word) + 1):
            options = [(_UNWRITTEN_SOUND, end)]
            options += [
                (0, end - len(one)) for one in _SPELLINGS[phone] if letters.endswith(one, 0, end)
            ]
            if end:
                is_vowel = phone in VOWELS and letters[end - 1] in "aeiouy"
                options.append((_ODD_VOWEL if is_vowel else _ODD_LETTER, end - 1))
            ways = [
                (best[start][0] + cost, (*best[start][1], (start, end))) for cost, start in options
            ]
            ways += [(cost + _SILENT_LETTER, spans) for cost, spans in following[-1:]]
            following.append(min(ways))
        best = following
    spans = best[-1][1]

    def shared(at: int) -> Span:
        start = spans[at][0]
        borrows_back = start == len(word) or (start > 0 and letters[start - 1] == "x")
        return (start - 1, start) if borrows_back else (start, start + 1)

    return tuple(span if span[0] < span[1] else shared(at) for at, span in enumerate(spans))


def with_stress(word: str, phones: Phones, stressed: int | None = None) -> str | None:
    """As in "PER-son"; None for one syllable. `stressed` moves the stress to the vowel there."""
    parts, spans = syllables(phones), letter_spans(word, phones)
    main = next((at for at, phone in enumerate(phones) if phone.endswith("1")), None)
    if len(parts) < 2 or main is None or not word.replace("'", "").replace("’", "").isalpha():
        return None
    firsts = list(accumulate(map(len, parts), initial=0))
    cuts = [0]
    for first in firsts[1:-1]:
        start, end = spans[first]
        cuts.append(start + (end - start == 2 and word[start] == word[start + 1]))  # "hap-py"
    chunks = [word[start:end].lower() for start, end in pairwise([*cuts, len(word)])]
    loud = bisect_right(firsts, main if stressed is None else stressed) - 1
    return "-".join(
        chunk.upper() if at == loud else chunk for at, chunk in enumerate(chunks) if chunk
    )
