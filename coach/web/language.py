"""The page's messages in other languages. Like its other files, they need no key."""

from fastapi import APIRouter

from coach.core.translation import Catalogue, translator
from content.catalogues import code_of, languages

router = APIRouter()


@router.get("/language.json")
def language(name: str) -> Catalogue:
    """By a first language's name, or by its code. For one that Sayso does not speak, English."""
    return translator(
        next((one for one in languages() if name in (one, code_of(one))), None)
    ).catalogue
