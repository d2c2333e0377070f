"""How each sound is made, in the features that its picture is drawn from."""

from dataclasses import dataclass
from typing import Any, Literal

Lips = Literal["open", "spread", "round", "closed", "teeth"]  # teeth: the lower lip touches them
Place = Literal["none", "teeth", "ridge", "behind", "curled", "palate", "back"]


@dataclass(frozen=True)
class Mouth:
    height: float = 0.4  # of the tongue's body, 0 low to 1 high
    backness: float = 0.45  # 0 front to 1 back
    jaw: float = 0.25  # 0 shut to 1 wide
    lips: Lips = "open"
    place: Place = "none"  # where the tongue narrows the way
    touches: bool = False  # and closes it
    air: Literal["flows", "hisses", "bursts", "nose", "sides"] = "flows"
    voiced: bool = True
    glides_to: str | None = None


def _pair(voiceless: str, voiced: str, **features: Any) -> dict[str, Mouth]:
    return {voiceless: Mouth(voiced=False, **features), voiced: Mouth(**features)}


MOUTHS: dict[str, Mouth] = {
    "IY": Mouth(1, 0, 0.12, "spread"),
    "IH": Mouth(0.74, 0.18, 0.3),
    "EY": Mouth(0.62, 0.05, 0.4, "spread", glides_to="IY"),
    "EH": Mouth(0.45, 0.12, 0.55),
    "AE": Mouth(0.15, 0.08, 0.9, "spread"),
    "AH": Mouth(0.35, 0.55, 0.55),
    "AA": Mouth(0, 0.9, 1),
    "AO": Mouth(0.25, 1, 0.75, "round"),
    "OW": Mouth(0.55, 0.95, 0.5, "round", glides_to="UW"),
    "UH": Mouth(0.72, 0.78, 0.32, "round"),
    "UW": Mouth(1, 1, 0.15, "round"),
    "AY": Mouth(0, 0.5, 0.95, glides_to="IH"),
    "AW": Mouth(0, 0.4, 0.95, glides_to="UH"),
    "OY": Mouth(0.35, 1, 0.65, "round", glides_to="IY"),
    "ER": Mouth(0.55, 0.6, 0.32, place="curled"),
    **_pair("P", "B", lips="closed", jaw=0.1, air="bursts"),
    **_pair("T", "D", place="ridge", touches=True, air="bursts"),
    **_pair("K", "G", place="back", touches=True, air="bursts"),
    **_pair("F", "V", lips="teeth", jaw=0.15, air="hisses"),
    **_pair("TH", "DH", place="teeth", jaw=0.3, air="hisses"),
    **_pair("S", "Z", place="ridge", jaw=0.05, lips="spread", air="hisses"),
    **_pair("SH", "ZH", place="behind", jaw=0.1, lips="round", air="hisses"),
    **_pair("CH", "JH", place="behind", touches=True, jaw=0.1, lips="round", air="bursts"),
    "M": Mouth(lips="closed", jaw=0.1, air="nose"),
    "N": Mouth(place="ridge", touches=True, air="nose"),
    "NG": Mouth(place="back", touches=True, air="nose"),
    "L": Mouth(0.2, 0.7, 0.4, place="ridge", touches=True, air="sides"),
    "R": Mouth(0.55, 0.6, 0.22, "round", "curled"),
    "W": Mouth(1.08, 1, 0.05, "round"),
    "Y": Mouth(1.1, 0.05, 0.1, "spread"),
    "HH": Mouth(0.35, 0.45, 0.55, air="hisses", voiced=False),
}
