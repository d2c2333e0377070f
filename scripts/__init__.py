"""Set-up, tests, fitting, evaluation and benchmarks. None of it ships in the wheel."""
