"""What Sayso teaches: JSON under data/, with typed loaders."""

from pathlib import Path

DATA = Path(__file__).parent / "data"
