-- A review of one chosen sound says so in its plan.
UPDATE sessions SET plan = json_set(plan, '$.is_drill_only', json('true'))
    WHERE mode = 'review' AND title <> 'Review';

-- A restore can add sessions that are older than those before them.
CREATE INDEX sessions_by_start ON sessions (profile_id, started_at, id);

-- An identity that is never reused, and the settings that belong to the person.
ALTER TABLE profiles ADD COLUMN uid TEXT NOT NULL DEFAULT '';
ALTER TABLE profiles ADD COLUMN preferences TEXT NOT NULL DEFAULT '{}';
UPDATE profiles SET uid = lower(hex(randomblob(16)));
CREATE UNIQUE INDEX profiles_by_uid ON profiles (uid);

-- What was typed or dictated at a step, and not yet sent.
CREATE TABLE drafts (
    session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    step TEXT NOT NULL,
    draft TEXT NOT NULL,
    PRIMARY KEY (session_id, step)
);

-- A topic's figures now come from its answers, so that one can be deleted.
ALTER TABLE answers ADD COLUMN estimated INTEGER NOT NULL DEFAULT 0;
UPDATE answers SET estimated = 1 WHERE turn_id IN
    (SELECT id FROM turns WHERE json_extract(notes, '$.grade.status') = 'estimated');
DROP TABLE topics;

-- "I know this one" no longer counts as a meeting.
UPDATE cards SET met = met - 1 WHERE muted;
