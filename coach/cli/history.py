"""The command that shows past sessions, and lets the learner put them right."""

from typing import Annotated, Any

import typer

from coach.cli.shared import AsJson, ProfileName, open_app, print_json
from coach.core.records import NOBODY
from coach.terminal.screen import show

commands = typer.Typer()


def _number(description: str) -> Any:
    return typer.Option(min=1, max=2**53, help=description)


@commands.command()
def history(
    session: Annotated[
        int | None, typer.Argument(min=1, max=2**53, help="Show all of this session.")
    ] = None,
    practise: Annotated[int | None, _number("Say the line of this attempt again.")] = None,
    listen: Annotated[int | None, _number("Play this attempt, if it was kept.")] = None,
    grade: Annotated[int | None, _number("Ask for this attempt's missing grade.")] = None,
    mine_was_right: Annotated[int | None, _number("Take back this attempt's correction.")] = None,
    i_said_that: Annotated[
        int | None, _number("Dispute the points that this attempt missed.")
    ] = None,
    delete_take: Annotated[int | None, _number("Delete this take, and its marks.")] = None,
    discard: Annotated[int | None, _number("Delete this session.")] = None,
    undo_known: Annotated[
        str | None, typer.Option(help="Take back “I know this one” for this.")
    ] = None,
    as_json: AsJson = False,
    profile: ProfileName = None,
) -> None:
    """Every session by day, with its marks, corrections and grades."""
    from coach.terminal import history as past
    from coach.terminal.practice import Practice

    app = open_app(profile=profile)
    who = app.people.current() or NOBODY
    app = app.afresh(who.uid or None)  # so that a number cannot reach another person's work
    engine = app.engine
    if practise:
        wanted = {"mode": engine.mode_taking("text"), "text": engine.turn(practise).text}
        raise typer.Exit(Practice(app, None, typed=False).run(wanted, None))
    if listen:
        from speech.devices import Speaker

        Speaker(app.settings.speaker).play(app.reports.kept_recording(engine.turn(listen)))
    elif grade:
        app.checker.require()
        past.turn(engine.session_of(grade).settled(engine.turn(grade)))
    elif mine_was_right:
        for index in range(len(engine.turn(mine_was_right).checks) or 1):
            engine.session_of(mine_was_right).object_to(mine_was_right, index)
        show("The correction was taken back.")
    elif i_said_that:
        graded = engine.turn(i_said_that).standing_grade
        missed = (
            [at for at, one in enumerate(graded.points) if one.point in graded.gaps]
            if graded
            else []
        )
        for index in missed or [0]:
            engine.session_of(i_said_that).claim(i_said_that, index)
        show("Those points will not come back in review.")
    elif delete_take:
        engine.session_of(delete_take).delete_take(delete_take)
        show("The take was deleted.")
    elif discard:
        engine.session(discard).discard()
        show("The session was deleted.")
    elif undo_known:
        show(f"“{app.reports.undo_known(who, undo_known).answer}” can come back now.")
    elif session and as_json:
        print_json(
            [
                one.model_dump(mode="json", exclude={"provenance", "request_key"})
                for one in engine.session(session).attempts()
            ]
        )
    elif session:
        past.session(engine.session(session))
    elif as_json:
        print_json([one.model_dump(mode="json") for one in app.reports.history(who, count=-1)])
    else:
        past.overview(app.reports.history(who, count=-1), app.reports.known(who))
