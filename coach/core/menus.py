"""How a mode offers itself: its tile on the home page, and the screen that begins it."""

from pydantic import BaseModel

from coach.core.steps import Offer


class Tile(BaseModel, frozen=True):
    text: str
    start: Offer | None = None  # without one, the tile opens the mode's picker
    feature: str = ""  # the day's main thing, shown large above the other tiles
    title: str = ""  # if it is not the mode's name
    picker_link: str = ""  # for a tile with a `start` that also has a picker
    is_hidden: bool = False


class Choice(BaseModel, frozen=True):
    name: str  # as a flag takes it
    title: str
    detail: str
    start: Offer
    level: float | None = None  # 0 to 1, drawn as a bar
    focus: bool | None = None  # whether it is among the profile's focus topics, if it can be
    is_aside: bool = False  # of another kind of work than the learner's


class Picker(BaseModel, frozen=True):
    title: str
    intro: str = ""
    notice: str | None = None
    starts: list[Offer] = []
    choices: list[Choice] = []
    as_tiles: bool = False
    text_field: str | None = None  # the field of `starts` that takes a pasted text or a file
    text_label: str = "Paste your text"
    text_starts: list[Offer] = []  # if only these take it
