"""Where Ollama is, and whether that is this computer."""

import ipaddress
from urllib.parse import urlsplit

import httpx

from coach.core.errors import TutorError

_PORTS = {"": 11434, "http": 80, "https": 443}


def local_address(host: str) -> str | None:
    """The loopback address that `host` means, found without a DNS look-up."""
    try:
        address = ipaddress.ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        return None
    return "127.0.0.1" if address.is_unspecified else str(address) if address.is_loopback else None


def server_url(setting: str, allow_remote: bool) -> httpx.URL:
    """OLLAMA_HOST may be a host, a port, both, or a URL."""
    try:
        parts = urlsplit(setting if "://" in setting else f"//{setting}")
        host = parts.hostname or "127.0.0.1"
        url = httpx.URL(
            scheme=parts.scheme or "http",
            host=local_address(host) or host,
            port=parts.port or _PORTS[parts.scheme],
            path=parts.path.rstrip("/"),
        )
    except (ValueError, KeyError, httpx.InvalidURL) as error:
        raise TutorError(f"OLLAMA_HOST cannot be “{setting}”. Use host:port.") from error
    if not (allow_remote or local_address(host)):
        raise TutorError(
            f"OLLAMA_HOST is another machine ({host}), and your words would go there. "
            "If you want that, run `sayso settings allow_remote_tutor true`."
        )
    return url
