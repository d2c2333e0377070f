"""From many marks to totals, needs and what comes next."""
