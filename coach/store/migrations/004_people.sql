-- A review of one chosen sound says so in its plan.
UPDATE sessions SET plan = json_set(plan, '$.is_drill_only', json('true'))
    WHERE mode = 'review' AND title <> 'Review';
