"""Sound in and out: files, devices, recognition and synthesis."""

import os

from speech import heap

# Both libraries read these once, on import, so they are set before any module here loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

heap.share()
