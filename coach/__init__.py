"""The Sayso application. Its Python modules are internal; docs/ names the public surface."""

import speech  # noqa: F401 (turns the libraries' telemetry off before any of them loads)
