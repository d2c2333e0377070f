"""The practice modes in the terminal."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from coach.cli.shared import Classic, ProfileName, StrictnessName, open_coach_with_flags
from coach.errors import EXPECTED
from coach.terminal.screen import screen, show, warn
from coach.wiring import Coach

if TYPE_CHECKING:
    from coach.steps import Summary
    from coach.terminal.learner import Learner

app = typer.Typer()

AudioFrom = Annotated[
    Path | None, typer.Option(help="Take each recording from this folder's next file.")
]
Device = Annotated[
    str | None, typer.Option("--device", help="The microphone; see `sayso devices`.")
]
Silence = Annotated[
    float | None, typer.Option("--silence", help="Seconds of quiet that end a take.")
]
Typed = Annotated[bool, typer.Option("--typed", help="Type your answers.")]
New = Annotated[bool, typer.Option("--new", help="Start afresh, in place of resuming.")]
Keep = Annotated[bool, typer.Option("--keep-recordings", help="Keep this session's recordings.")]


def _learner(coach: Coach, audio_from: Path | None, typed: bool = False) -> "Learner":
    """Fails at once, before any session is made, if the models or the microphone are missing."""
    from coach.terminal.booth import FolderBooth, LiveBooth
    from coach.terminal.learner import Learner

    if not typed:
        coach.settings.whisper.require()
        coach.settings.acoustic.require()
    return Learner(
        coach, FolderBooth(audio_from) if audio_from else LiveBooth(coach.settings, not typed)
    )


def _practise(coach: Coach, learner: "Learner", typed: bool = False, **wanted: Any) -> "Summary":
    from coach.modes.base import Request
    from coach.session import open_session
    from coach.terminal.learner import Quit
    from coach.terminal.runner import Runner

    saved = f"Your work is saved. Run `sayso {wanted['mode']}` to go on."
    session = None
    try:
        with screen.status("Getting ready…"):
            session = open_session(coach, Request(**wanted))
        if wanted["mode"] == "lesson":
            learner.tell_once(coach.tutor.problem())
        return Runner(session, learner, typed).run()
    except (Quit, KeyboardInterrupt) as stop:
        show("\n" + saved)
        raise typer.Exit(0 if isinstance(stop, Quit) else 130) from None
    except EXPECTED as error:
        if session is None:
            raise
        warn(f"{error} {saved}")
        raise typer.Exit(1) from None


@app.command()
def lesson(
    context: typer.Context,
    idiom: Annotated[str | None, typer.Option(help="Pick an idiom; see `sayso idioms`.")] = None,
    another: Annotated[
        bool, typer.Option("--another", "--new", help="Take another lesson today.")
    ] = False,
    audio_from: AudioFrom = None,
    profile: ProfileName = None,
    microphone: Device = None,
    silence_seconds: Silence = None,
    strictness: StrictnessName = None,
    classic: Classic = False,
    keep_recordings: Keep = False,
) -> None:
    """Today's idiom, in six steps."""
    coach = open_coach_with_flags(context)
    learner = _learner(coach, audio_from)
    summary = _practise(coach, learner, mode="lesson", idiom=idiom, new=another)
    while summary.score is None and not summary.figures and learner.is_present:
        if learner.choose({"\n": "stop", "a": "another idiom"}) != "a":
            return
        summary = _practise(coach, learner, mode="lesson", new=True)
    show(("That is today's lesson. For one more, run `sayso lesson --another`.", "dim"))
    can_talk = summary.idiom and not coach.tutor.problem()
    if can_talk and learner.choose({"\n": "finish", "t": "use it in a two-minute talk"}) == "t":
        _practise(coach, learner, mode="talk", idiom=summary.idiom)


@app.command()
def talk(
    context: typer.Context,
    scenario: Annotated[str | None, typer.Option(help="Which situation; see --list.")] = None,
    idiom: Annotated[
        str | None, typer.Option(help="A two-minute talk that calls for this idiom.")
    ] = None,
    turns: Annotated[
        int | None, typer.Option(min=1, max=1000, help="End after this many messages.")
    ] = None,
    list_them: Annotated[bool, typer.Option("--list", help="List the scenarios.")] = False,
    typed: Typed = False,
    new: New = False,
    audio_from: AudioFrom = None,
    profile: ProfileName = None,
    microphone: Device = None,
    silence_seconds: Silence = None,
    classic: Classic = False,
) -> None:
    """Role-play a conversation. Say "goodbye" to end it."""
    coach = open_coach_with_flags(context)
    if list_them:
        for name, one in coach.library.scenarios().items():
            show((f"{name:<22}", "bold"), one.situation or one.title)
        return
    coach.tutor.require()
    _practise(
        coach,
        _learner(coach, audio_from, typed),
        typed,
        mode="talk",
        scenario=scenario,
        idiom=idiom,
        length=turns,
        new=new,
    )


@app.command()
def interview(
    context: typer.Context,
    topic: Annotated[str | None, typer.Option(help="A topic, or auto for your weakest.")] = None,
    questions: Annotated[
        int | None, typer.Option(min=1, max=1000, help="How many; 5 if not given.")
    ] = None,
    dashboard: Annotated[
        bool, typer.Option("--dashboard", help="Show where you stand, by topic.")
    ] = False,
    typed: Typed = False,
    new: New = False,
    audio_from: AudioFrom = None,
    profile: ProfileName = None,
    microphone: Device = None,
    silence_seconds: Silence = None,
    classic: Classic = False,
) -> None:
    """A mock interview."""
    coach = open_coach_with_flags(context)
    if dashboard:
        from coach import topics
        from coach.terminal import charts

        charts.dashboard(topics.dashboard(coach, coach.profile()))
        return
    _practise(
        coach,
        _learner(coach, audio_from, typed),
        typed,
        mode="interview",
        topic=topic,
        length=questions,
        new=new,
    )


@app.command()
def review(
    context: typer.Context,
    sound: Annotated[str | None, typer.Option(help="Drill one sound, such as th or r.")] = None,
    audio_from: AudioFrom = None,
    profile: ProfileName = None,
    microphone: Device = None,
    silence_seconds: Silence = None,
    strictness: StrictnessName = None,
    classic: Classic = False,
    keep_recordings: Keep = False,
) -> None:
    """Five minutes with what is due."""
    from coach.modes.review import NothingDueError

    coach = open_coach_with_flags(context)
    try:
        _practise(coach, _learner(coach, audio_from), mode="review", sound=sound)
    except NothingDueError as nothing:
        show(str(nothing))


@app.command()
def read(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="A .txt, .md or .srt file.")] = None,
    text: Annotated[
        str | None, typer.Option(help="The text itself, or - for standard input.")
    ] = None,
    whole: Annotated[bool, typer.Option("--whole", help="Read it as one passage.")] = False,
    new: New = False,
    audio_from: AudioFrom = None,
    profile: ProfileName = None,
    microphone: Device = None,
    silence_seconds: Silence = None,
    strictness: StrictnessName = None,
    classic: Classic = False,
    keep_recordings: Keep = False,
) -> None:
    """Practise any text. With none given, go on with the last one, or paste one."""
    from coach.limits import DOCUMENT_CHARACTERS
    from coach.store import sessions
    from coach.transfer.documents import document_text, read_limited

    if file and text:
        raise typer.BadParameter("Give FILE or --text, not both.")
    coach = open_coach_with_flags(context)
    learner = _learner(coach, audio_from)
    if file:
        text = document_text(read_limited(file), file.name)
    elif text is None:
        who = coach.profile()
        with coach.database.read() as db:
            text = None if sessions.unfinished(db, who.id, "read") and not new else "-"
    if text == "-":
        if sys.stdin.isatty():
            show("Paste your text, then press Ctrl-D (on Windows, Ctrl-Z and Enter).")
        text = sys.stdin.read(DOCUMENT_CHARACTERS + 1)
    _practise(coach, learner, mode="read", text=text, whole=whole, new=new)
