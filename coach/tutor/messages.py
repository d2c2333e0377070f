"""What is sent to the tutor."""

import json

Message = dict[str, str]


def as_data(**values: object) -> Message:
    """Learners' text goes in as JSON strings, apart from the instructions."""
    return {"role": "user", "content": json.dumps(values, ensure_ascii=False)}
