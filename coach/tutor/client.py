"""The only module that talks to Ollama."""

import re
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_args

import httpx
import ollama
from pydantic import BaseModel, ValidationError

import prompts
from coach.core.errors import TutorError, UnusableReplyError
from coach.tutor.address import local_address, server_url
from coach.tutor.messages import Message
from coach.tutor.odds import Token, label_odds

Reply = TypeVar("Reply", bound=BaseModel)

CONTEXT_TOKENS = 4096  # never varied, as a change makes Ollama load the model again
_RIVALS = 6  # likely tokens asked for in each place
# On this computer an open port answers at once, and Windows takes 2 s to refuse a closed one.
_LOCAL_CONNECT_SECONDS = 0.05
_OLDEST_FOR_GEMMA_4 = (0, 21, 1)  # older servers break JSON schemas when thinking is off
_TRUST_SECONDS = 20  # how long a finding about the server, good or bad, stands
_CLOUD_NAME = re.compile(r"[-:]cloud$", re.IGNORECASE)
# Ollama pastes messages into the model's chat template, where these would start a new turn.
_CONTROL_TOKEN = re.compile(r"<(?=\||\w+\|>|/?(\w+_\w+|bos|eos|s|think)>)")


class Written(NamedTuple):
    """A reply, or a piece of one."""

    text: str
    tokens: list[Token]  # empty unless odds were asked for


@contextmanager
def _explaining_a_failed_pull(model: str) -> Iterator[None]:
    """A restart of Ollama would throw away what has come, so none is advised."""
    again = "Leave Ollama running and try again: it goes on from where it stopped."
    try:
        yield
    except ollama.ResponseError as error:
        said = " ".join(str(error.error).split())[:200]
        if error.status_code == 412 or re.search(r"\b412\b|newer version", said):
            why = f"{model} needs a newer Ollama. Update it from https://ollama.com, and try again."
        elif error.status_code == 404 or "does not exist" in said:
            why = f"Ollama's library has no model “{model}”. Check its name in your settings."
        elif "no space" in said or "not enough space" in said:
            why = f"The disk is too full for {model}. Free some space. {again}"
        else:
            why = f"Ollama could not download {model}: {said}. Check your internet connection. {again}"
        raise TutorError(why) from error
    except (httpx.ReadError, httpx.RemoteProtocolError) as error:
        raise TutorError(f"The download of {model} was cut off. {again}") from error


class Tutor:
    def __init__(
        self, model: str, host: str, allow_remote: bool, timeout: float, own_prompts: Path
    ) -> None:
        self.model, self.is_off = model, model.lower() == "none"
        self._host, self._allow_remote = host, allow_remote
        self._timeout, self._own_prompts = timeout, own_prompts
        self._finding: tuple[float, str | None] = (-_TRUST_SECONDS, None)
        self._urgent = 0  # replies that a learner is waiting to hear
        self._turn_taking = threading.Condition()

    @property
    def url(self) -> httpx.URL:
        return server_url(self._host, self._allow_remote)

    @property
    def is_local(self) -> bool:
        try:
            return local_address(self.url.host) is not None
        except TutorError:
            return False

    def _options(self, seconds: float | None) -> dict[str, Any]:
        timeout = httpx.Timeout(seconds, connect=_LOCAL_CONNECT_SECONDS if self.is_local else 2)
        return {"trust_env": False, "follow_redirects": False, "timeout": timeout}

    @cached_property
    def _ollama(self) -> ollama.Client:
        return ollama.Client(str(self.url), **self._options(self._timeout))

    @cached_property
    def _http(self) -> httpx.Client:
        return httpx.Client(base_url=self.url, **self._options(min(3, self._timeout)))

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except (ConnectionError, httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise TutorError(
                "The tutor is not running. To add it, install Ollama from https://ollama.com and "
                "run `sayso setup`. If you have Ollama, start it with `ollama serve`."
            ) from error
        except (httpx.TimeoutException, TimeoutError) as error:
            message = (
                "The tutor took too long. Close other programs, or choose a smaller model in Settings. "
                "`sayso settings` can also give it more time."
            )
            self._finding = (time.monotonic(), message)  # so that the next job does not wait too
            raise TutorError(message) from error
        except (ollama.ResponseError, httpx.HTTPStatusError) as error:
            if getattr(error, "status_code", None) == 404:
                raise TutorError(self._missing(self.model)) from error
            raise TutorError(
                f"Ollama refused: {str(error)[:200]}. Restart Ollama, then run `sayso doctor`."
            ) from error
        except (httpx.HTTPError, ValueError, TypeError, KeyError) as error:
            raise UnusableReplyError("The tutor's answer was cut off.") from error

    @staticmethod
    def _missing(model: str) -> str:
        return f"The tutor's model is not installed. Run `ollama pull {model}`."

    def _listed(self) -> dict[str, bool]:
        """Each model, and whether it runs locally. Ollama's client drops the field that tells."""
        with self._translating_errors():
            entries = self._http.get("/api/tags").raise_for_status().json()["models"] or []
            names = ((entry.get("model") or entry["name"], entry) for entry in entries)
            return {
                name: not (
                    entry.get("remote_host")
                    or entry.get("remote_model")
                    or _CLOUD_NAME.search(name)
                )
                for name, entry in names
            }

    def installed_models(self) -> list[str]:
        return sorted(name for name, local in self._listed().items() if local)

    def _require_version(self, model: str) -> None:
        if not model.lower().startswith("gemma4"):
            return
        with self._translating_errors():
            stated = str(self._http.get("/api/version").raise_for_status().json()["version"])
        if (0, 0, 0) < tuple(map(int, re.findall(r"\d+", stated)[:3])) < _OLDEST_FOR_GEMMA_4:
            raise TutorError(
                f"{model} needs Ollama {'.'.join(map(str, _OLDEST_FOR_GEMMA_4))} or newer, and this "
                f"is {stated}. Update it from https://ollama.com."
            )

    def _require_local(self, model: str) -> None:
        listed = {} if _CLOUD_NAME.search(model) else self._listed()
        by_name = {name.lower().removesuffix(":latest"): local for name, local in listed.items()}
        local = by_name.get(model.lower().removesuffix(":latest"))
        if _CLOUD_NAME.search(model) or local is False:
            raise TutorError(
                f"{model} runs in Ollama's cloud, so your words would leave this computer. "
                "Choose a local model: `sayso settings tutor_model gemma4:e2b`."
            )
        if local is None:
            raise TutorError(self._missing(model))
        self._require_version(model)

    def problem(self, fresh: bool = False) -> str | None:
        """Why the tutor cannot be used, with the fix; None if it can."""
        if self.is_off:
            return "The tutor is turned off. To add it, choose a model in Settings, and run `sayso setup`."
        if fresh or time.monotonic() - self._finding[0] >= _TRUST_SECONDS:
            try:
                self._require_local(self.model)
                self._finding = (time.monotonic(), None)
            except TutorError as error:
                self._finding = (time.monotonic(), str(error))
        return self._finding[1]

    def require(self) -> None:
        if problem := self.problem():
            raise TutorError(problem)

    def instructions(self, job: str, **variables: str) -> Message:
        try:
            text = prompts.render(job, self._own_prompts, **variables)
        except prompts.PromptError as error:
            raise TutorError(str(error)) from error
        return {"role": "system", "content": text}

    def stream(
        self,
        messages: Sequence[Message],
        shape: type[BaseModel],
        max_tokens: int,
        temperature: float = 0,
        with_odds: bool = False,
    ) -> Generator[Written, None, None]:
        """The reply's JSON text, piece by piece. Raises unless the model ends it by itself."""
        self.require()
        deadline = time.monotonic() + self._timeout
        with self._translating_errors():
            for part in self._ollama.chat(
                self.model,
                [{**one, "content": _CONTROL_TOKEN.sub("‹", one["content"])} for one in messages],
                stream=True,
                think=False,
                format=shape.model_json_schema(),
                logprobs=with_odds,
                top_logprobs=_RIVALS if with_odds else None,
                keep_alive="20m",
                options={
                    "num_predict": max_tokens,
                    "num_ctx": CONTEXT_TOKENS,
                    "temperature": temperature,
                    "repeat_penalty": 1.0,  # a correction has to copy its input
                },
            ):
                tokens = [
                    Token(one.token, {top.token: top.logprob for top in one.top_logprobs or []})
                    for one in part.logprobs or []
                ]
                yield Written(part.message.content or "", tokens)
                if part.done and part.done_reason == "stop":
                    return
                if time.monotonic() > deadline:
                    raise TimeoutError
        raise UnusableReplyError("The tutor's answer was cut off.")

    @contextmanager
    def going_first(self) -> Iterator[None]:
        """Ollama does one job at a time, so others stand back while this block runs."""
        with self._turn_taking:
            self._urgent += 1
        try:
            yield
        finally:
            with self._turn_taking:
                self._urgent -= 1
                self._turn_taking.notify_all()

    def _complete(
        self,
        messages: Sequence[Message],
        shape: type[BaseModel],
        max_tokens: int,
        temperature: float,
        with_odds: bool,
    ) -> Written:
        while True:
            with self._turn_taking:
                self._turn_taking.wait_for(lambda: not self._urgent)
            text, tokens = "", []
            stream = self.stream(messages, shape, max_tokens, temperature, with_odds)
            with closing(stream) as pieces:
                for piece in pieces:
                    if self._urgent:
                        break  # and start again afterwards
                    text += piece.text
                    tokens += piece.tokens
                else:
                    return Written(text, tokens)

    def _request(self, job: str, data: Message, talk: Sequence[Message]) -> list[Message]:
        """Ollama remembers only its last prompt, so a job that began afresh would evict a talk.

        The job goes in a user's message: chat templates move system messages to the top.
        """
        if not talk:
            return [self.instructions(job), data]
        parts = (self.instructions("aside"), self.instructions(job), data)
        return [*talk, {"role": "user", "content": "\n\n".join(one["content"] for one in parts)}]

    def _valid_reply(
        self,
        messages: list[Message],
        shape: type[Reply],
        max_tokens: int,
        fault_in: Callable[[Reply], str | None] = lambda _: None,
        temperature: float = 0,
        with_odds: bool = False,
    ) -> tuple[Reply, list[Token]]:
        for _ in range(2):
            try:
                written = self._complete(messages, shape, max_tokens, temperature, with_odds)
                reply = shape.model_validate_json(written.text)
            except (UnusableReplyError, ValidationError):
                temperature += 0.3
                continue
            if not (fault := fault_in(reply)):
                return reply, written.tokens
            messages += [
                {"role": "assistant", "content": written.text},
                {"role": "user", "content": f"{fault} Do it again."},
            ]
        raise UnusableReplyError(
            "The tutor gave no answer that passed Sayso's checks. Try again, or choose another "
            "model in Settings or with `sayso settings`."
        )

    def ask(
        self,
        job: str,
        data: Message,
        shape: type[Reply],
        max_tokens: int,
        fault_in: Callable[[Reply], str | None] = lambda _: None,
        temperature: float = 0,
        talk: Sequence[Message] = (),
    ) -> Reply:
        """One job, with one retry. `fault_in` says what is wrong with a reply, if anything.

        `talk` is the conversation in the middle of which the job is done.
        """
        messages = self._request(job, data, talk)
        return self._valid_reply(messages, shape, max_tokens, fault_in, temperature)[0]

    def choose(self, job: str, data: Message, shape: type[Reply]) -> tuple[Reply, dict[str, float]]:
        """For a shape whose first field is one of some labels: the reply, and the odds of each."""
        reply, tokens = self._valid_reply([self.instructions(job), data], shape, 64, with_odds=True)
        (name, label), *_ = reply
        return reply, label_odds(tokens, label, get_args(shape.model_fields[name].annotation))

    def warm(self, messages: Sequence[Message], shape: type[BaseModel]) -> None:
        """Load the model and let it read `messages`, so that the next call starts at once."""
        with suppress(UnusableReplyError):
            if not self._urgent:
                list(self.stream(messages, shape, max_tokens=1))

    def embed(self, model: str, texts: Sequence[str]) -> list[list[float]]:
        self._require_local(model)
        with self._translating_errors():
            return [list(vector) for vector in self._ollama.embed(model, texts).embeddings]

    def pull(self, progress: Callable[[int, int], None]) -> None:
        """Set-up's job: Ollama downloads the model. An error from `progress` stops it."""
        if _CLOUD_NAME.search(self.model):
            self.require()
        # Ollama is silent while it checks gigabytes, so no timeout applies.
        patient, largest, most = ollama.Client(str(self.url), **self._options(None)), 0, 0
        with self._translating_errors(), _explaining_a_failed_pull(self.model):
            for update in patient.pull(self.model, stream=True):
                if (update.total or 0) >= largest:  # the weights; its small layers come after them
                    most = max(most * (update.total == largest), update.completed or 0)
                    largest = update.total or 0
                progress(most, largest)
