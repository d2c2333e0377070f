"""A quick gate on a fixed sample of learners, so that a change which harms the marks fails."""

import pytest

from scripts.evaluation import people, scorer
from scripts.measures import read_rows, shuffled
from tests.helpers import need_shared


@pytest.mark.slow
def test_the_marks_still_agree_with_the_experts(real):
    rows = shuffled(read_rows(need_shared("learners/dev.jsonl")))[:40]
    figures = people.learners(people.scored(scorer(real.listener), rows))
    assert figures["Headline correlation"] > 0.8, figures
    assert figures["Sound correlation"] > 0.5, figures
    assert figures["Word correlation"] > 0.68, figures
    assert figures["Perfect words flagged"] < 0.06, figures
