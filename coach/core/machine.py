"""What Sayso needs of the computer, checked before a library can fail without saying why."""

import ctypes
import sys

from scoring.errors import SaysoError


def require_runtime() -> None:
    if sys.platform == "win32":
        try:
            for library in ("msvcp140.dll", "msvcp140_1.dll", "vcruntime140_1.dll"):
                ctypes.CDLL(library)
        except OSError as error:
            raise SaysoError(
                "Sayso needs Microsoft's Visual C++ runtime. Install it from "
                "https://aka.ms/vs/17/release/vc_redist.x64.exe, and start Sayso again."
            ) from error
