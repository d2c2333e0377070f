"""The base of every expected failure. It is here because every package may import this one."""


class SaysoError(Exception):
    """Its message names the cause and the fix, ready to show to a learner."""
