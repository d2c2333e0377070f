import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from coach.core.home import key_of_home
from speech.audio import Audio
from tests.helpers import need

expect.set_options(timeout=60_000)


class Browser:
    """Debian's Chromium, with a WAV file as its microphone."""

    def __init__(self, page, microphone, say):
        self.page, self._microphone, self._say = page, microphone, say
        self.requests, self.errors = [], []
        page.set_default_timeout(60_000)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on(
            "console",
            lambda line: "Content Security" in line.text and self.errors.append(line.text),
        )

    def will_say(self, text):
        """Chromium opens the file anew for each take."""
        samples = np.pad(self._say(text).samples, (9000, 16_000))
        self._microphone.write_bytes(Audio(samples).resampled(48_000).to_wav())

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def inspect(self, name):
        """Wide and light, then narrow and dark. TEST_SCREENSHOTS names a folder for pictures."""
        for width, scheme in ((360, "dark"), (1100, "light")):
            self.page.set_viewport_size({"width": width, "height": 760})
            self.page.emulate_media(color_scheme=scheme)
            found = Axe().run(self.page).response["violations"]
            assert not [
                (one["id"], one["nodes"][0]["html"])
                for one in found
                if one["impact"] in ("serious", "critical")
            ], name
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width, name
            self.picture(self.page, f"{name}-{width}")

    def picture(self, page, name):
        if folder := os.environ.get("TEST_SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)


@pytest.fixture
def browser(say, tmp_path, home, request):
    """Its language is the test's parameter, if it has one."""
    need("chromium")
    microphone = tmp_path / "microphone.wav"
    flags = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone}%noloop",
    ]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[*flags, "--disable-quic"]
        )
        context = chromium.new_context(
            permissions=["microphone"], locale=getattr(request, "param", "en")
        )
        context.add_init_script(
            f"if (location.host) localStorage.setItem('key', '{key_of_home(home)}')"
        )
        opened = Browser(context.new_page(), microphone, say)
        yield opened
        origin = "/".join(opened.requests[0].split("/")[:3])
        chromium.close()
    assert not opened.errors
    assert all(url.removeprefix("blob:").startswith(origin + "/") for url in opened.requests)
