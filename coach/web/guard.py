"""Keep other sites and other accounts out.

Binding to loopback stops neither DNS rebinding, nor form posts, nor anyone else on this computer.
"""

import hmac
import re
from collections.abc import Callable
from functools import cache

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

RECORDING_BYTES = 64 * 2**20
_IMPORT_BYTES = 4 * 2**30  # a backup with years of recordings; it is streamed to disk
_OTHER_BYTES = 2**20
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def problem(status: int, code: str, message: str) -> JSONResponse:
    # It may quote half of a surrogate pair, which JSON allows and UTF-8 does not.
    return JSONResponse(
        {"code": code, "message": message.encode(errors="replace").decode()}, status
    )


def _no_key() -> JSONResponse:
    fix = "Open Sayso with `sayso`, or send `Authorization: Bearer KEY`, which `sayso key` prints."
    refusal = problem(401, "NO_KEY", f"This needs Sayso's key. {fix}")
    refusal.headers["WWW-Authenticate"] = "Bearer"
    return refusal


def _limit(path: str) -> int:
    if path in ("/api/import", "/api/homework/files"):
        return _IMPORT_BYTES
    return (
        RECORDING_BYTES
        if path.endswith(("/recording", "/transcript", "/score", "/document", "/excerpt"))
        else _OTHER_BYTES
    )


def _is_foreign(path: str, headers: Headers) -> bool:
    host = headers.get("host", "")
    from_elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    return (
        not _OWN_HOST.fullmatch(host)
        or headers.get("origin", f"http://{host}") != f"http://{host}"
        or (from_elsewhere and path != "/")  # a link to the page itself does no harm
    )


class Guard:
    def __init__(self, app: ASGIApp, key: Callable[[], str]) -> None:
        self._app, self._key = app, cache(key)

    def _lacks_key(self, scope: Scope) -> bool:
        """The page's own files hold nothing of anyone's. A browser's socket can send no header."""
        is_health = (scope.get("method"), scope["path"]) == ("GET", "/api/health")
        if is_health or not scope["path"].startswith("/api/"):
            return False
        scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
        given = [*scope.get("subprotocols", []), *[token.strip()] * (scheme.lower() == "bearer")]
        return not any(hmac.compare_digest(one.encode(), self._key().encode()) for one in given)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and _is_foreign(scope["path"], Headers(scope=scope)):
            return await send({"type": "websocket.close"})  # before it is accepted, this is a 403
        if scope["type"] == "websocket" and self._lacks_key(scope):
            return await _no_key()(scope, receive, send)
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, room = Headers(scope=scope), _limit(scope["path"])
        too_large = f"That is larger than {room >> 20} MB. Send a shorter one."

        async def counted() -> Message:
            nonlocal room
            message = await receive()
            room -= len(message.get("body", b""))
            if room < 0:
                raise HTTPException(413, too_large)
            return message

        async def stamped(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = "no-store" if scope["path"].startswith("/api/") else "no-cache"
                MutableHeaders(scope=message).update({**_HEADERS, "Cache-Control": caching})
            await send(message)

        app = self._app
        if _is_foreign(scope["path"], headers):
            app = problem(
                403, "FORBIDDEN", "Sayso answers only its own page. Open it with `sayso`."
            )
        elif (stated := headers.get("content-length", "")).isdigit() and int(stated) > room:
            app = problem(413, "TOO_LARGE", too_large)
        elif self._lacks_key(scope):
            app = _no_key()
        return await app(scope, counted, stamped)
