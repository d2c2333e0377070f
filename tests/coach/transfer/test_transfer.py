import csv
import zipfile

import pytest
from anki.collection import Collection, ImportAnkiPackageRequest

from coach.core.library import Library
from coach.transfer.lists.importing import import_list
from scoring.errors import SaysoError
from tests.helpers import begin, play

CLEAN = 'idiom,meaning,example 1\nin the café,"Out, for now.",She is in the café.\nhit the hay,To go to bed.,\n'
HOSTILE = "=She go <script>alert(1)</script> [sound:x] with a piece of cake."


def test_imported_content_is_practised(coach, home, real):
    import_list(Library(home), b"idiom,meaning\nhit the hay,To go to bed.", "a.csv")
    import_list(
        Library(home),
        b"Topic,Question,Key Point 1,Key Point 2\nNursing,Why wash?,It stops germs.,It is the rule.",
        "b.csv",
    )
    assert play(begin(coach)).idiom == "hit the hay"
    assert (
        play(
            begin(coach, "interview", topic="nursing"), answer=lambda step: "It stops germs."
        ).score
        >= 4
    )


@pytest.fixture
def practised(ollama, make_coach, clock):
    coach = make_coach(keep_recordings=True, profile="<b>Ana")
    coach.listener.wrong = {"cake"}
    for _ in range(2):
        play(begin(coach), answer=lambda step: HOSTILE)
        clock.advance(days=1)
    return coach


def test_a_backup_restores_whole(practised, make_coach, home, tmp_path):
    import_list(Library(home), CLEAN.encode(), "list.csv")
    practised.ownership.export("backup", backup := tmp_path / "backup.zip")
    with zipfile.ZipFile(backup, "a") as archive:
        archive.writestr("idioms/../../outside.json", "[]")
    other = make_coach(home=tmp_path / "other")
    other.ownership.import_file(backup, backup.name)
    before = practised.reports.progress(practised.people.learner())
    assert before.recordings and other.reports.progress(other.people.learner()) == before
    assert other.library.idioms() == practised.library.idioms()
    assert len(list(other.settings.home.rglob("*.wav"))) == len(
        list((home / "recordings").rglob("*.wav"))
    )
    assert not list(tmp_path.rglob("outside.json"))
    assert "nothing new" in other.ownership.import_file(backup, backup.name).message
    backup.write_bytes(backup.read_bytes()[:-200])
    with pytest.raises(SaysoError, match="damaged"):
        make_coach(home=tmp_path / "third").ownership.import_file(backup, backup.name)


def test_learner_text_stays_text_in_the_report_and_the_spreadsheet(practised, tmp_path):
    practised.ownership.export("report", tmp_path / "r.html")
    practised.ownership.export("csv", tmp_path / "r.csv")
    page = (tmp_path / "r.html").read_text()
    assert "&lt;script&gt;" in page and "<script" not in page and "<b>" not in page
    with (tmp_path / "r.csv").open(encoding="utf-8-sig") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert "'" + HOSTILE in cells and not any(cell.startswith("=") for cell in cells)


def test_the_deck_opens_in_anki_with_its_audio(practised, real, tmp_path):
    practised.ownership.export("anki", tmp_path / "deck.apkg")
    collection = Collection(str(tmp_path / "collection.anki2"))
    try:
        collection.import_anki_package(
            ImportAnkiPackageRequest(package_path=str(tmp_path / "deck.apkg"))
        )
        cards = [collection.get_card(one) for one in collection.find_cards("")]
        assert {card.note().tags[0] for card in cards} == {"idiom", "word", "sentence"}
        assert not any("<script" in card.answer() for card in cards)
        assert all(
            [collection.media.have(tag.filename) for tag in card.answer_av_tags()] == [True]
            for card in cards
        )
    finally:
        collection.close()


def test_deleting_leaves_no_trace_and_spares_the_others(practised, make_coach, home):
    play(begin(other := make_coach(profile="Ben")))
    practised.database.copy_to(home / "sayso.db.before-3")
    practised.ownership.delete_recordings(practised.people.learner())
    assert (
        not list(home.rglob("*.wav"))
        and not practised.reports.progress(practised.people.learner()).recordings
    )
    practised.ownership.delete_profile(practised.people.learner())
    assert not any(
        b"alert(1)" in path.read_bytes() or b"<b>Ana" in path.read_bytes()
        for path in home.rglob("*")
        if path.is_file()
    )
    assert other.reports.progress(other.people.learner()).streak == 1


def test_the_report_shows_a_talks_sentences_and_corrections(tutored, tmp_path):
    said = iter(["She go home <now>.", "I like tea."])
    play(begin(tutored, "talk", length=2), answer=lambda step: next(said))
    tutored.ownership.export("report", out := tmp_path / "r.html")
    talk = out.read_text().partition("Talk on")[2]
    assert "<td>She go home &lt;now&gt;.</td><td>She goes home" in talk and "I like tea." in talk
