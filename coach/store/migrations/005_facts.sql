-- What each turn leaves behind. The migration's last step fills both tables from the turns.
-- A `moment` is a time in UTC, as text that sorts.
CREATE TABLE facts (
    turn_id INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    profile_id INTEGER NOT NULL,
    day TEXT NOT NULL,
    line TEXT NOT NULL,
    moment TEXT NOT NULL,
    counts TEXT NOT NULL
);
CREATE INDEX facts_by_day ON facts (profile_id, day, line, moment);

-- Each time that a card was met: by a turn, or with no turn by the session as a whole.
CREATE TABLE meetings (
    session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    turn_id INTEGER,
    profile_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    prompt TEXT NOT NULL,
    answer TEXT NOT NULL,
    day TEXT NOT NULL,
    moment TEXT NOT NULL
);
CREATE INDEX meetings_by_card ON meetings (profile_id, kind, key, moment);
CREATE INDEX meetings_by_turn ON meetings (session_id, turn_id);

-- A card's due, met, met_day and muted now follow from its meetings and from these.
ALTER TABLE cards ADD COLUMN scheduled TEXT;
ALTER TABLE cards ADD COLUMN scheduled_at TEXT NOT NULL DEFAULT '';
ALTER TABLE cards ADD COLUMN muted_at TEXT;
-- Meetings from before this format that no turn accounts for.
ALTER TABLE cards ADD COLUMN inherited INTEGER NOT NULL DEFAULT 0;
-- 'unchecked' for a correction that the judge has not seen, and 'resting' for one that it doubts.
ALTER TABLE cards ADD COLUMN doubt TEXT;
UPDATE cards SET doubt = 'unchecked' WHERE kind = 'sentence';

-- A session has the day that it belongs to, and says what it has earned.
ALTER TABLE sessions ADD COLUMN day TEXT NOT NULL DEFAULT '';
ALTER TABLE sessions ADD COLUMN earns_day INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN percent REAL;
ALTER TABLE sessions ADD COLUMN teaches TEXT;
UPDATE sessions SET day = substr(started_at, 1, 10);
UPDATE sessions SET earns_day = 1, percent = score
    WHERE mode IN ('today', 'lesson') AND score IS NOT NULL;
UPDATE sessions SET teaches = (
    SELECT json_object('kind', kind, 'key', key, 'prompt', prompt, 'answer', answer) FROM cards
    WHERE profile_id = sessions.profile_id AND kind = 'idiom' AND lower(answer) = lower(title)
) WHERE mode = 'lesson' AND score IS NOT NULL;
CREATE INDEX sessions_earning ON sessions (profile_id, finished_day) WHERE earns_day;

-- A day may be earned with no score, and names the day before it in its streak.
CREATE TABLE earned_days (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    day TEXT NOT NULL,
    score REAL,
    streak INTEGER NOT NULL,
    finished_at TEXT NOT NULL,
    follows TEXT,
    PRIMARY KEY (profile_id, day)
);
INSERT INTO earned_days SELECT *,
    CASE WHEN streak > 1 THEN lag(day) OVER (PARTITION BY profile_id ORDER BY day) END FROM days;
DROP TABLE days;
ALTER TABLE earned_days RENAME TO days;

-- The identities that a person has had on other computers.
CREATE TABLE aliases (
    uid TEXT PRIMARY KEY,
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE
);

-- A turn's notes hold all that its facts need.
UPDATE turns SET notes = json_set(notes, '$.asked', json((
    SELECT json_object('topic', topic, 'question', question) FROM answers WHERE turn_id = turns.id
))) WHERE id IN (SELECT turn_id FROM answers);
UPDATE turns SET notes = json_remove(json_set(notes, '$.counted', json((
    SELECT json_group_array(json_array(json_extract(value, '$[0]'), json_extract(value, '$[1]')))
    FROM json_each(notes, '$.tallied')
))), '$.tallied') WHERE json_type(notes, '$.tallied') IS NOT NULL;
UPDATE turns SET notes = json_set(notes, '$.counted', json((
    SELECT json_array(json_array('stage', json_extract(plan, '$.name') || ':speech'))
    FROM sessions WHERE id = session_id
))) WHERE step = 'speech' AND session_id IN (SELECT id FROM sessions WHERE mode = 'sound');
UPDATE turns SET notes = json_set(notes, '$.part_ended.earns_day', json('true'))
    WHERE json_extract(notes, '$.part_ended.score') IS NOT NULL;
CREATE INDEX turns_by_part ON turns (json_extract(notes, '$.part_begun'))
    WHERE json_extract(notes, '$.part_begun') IS NOT NULL;

-- A part of Today has a name of its own, which was the start of its label.
UPDATE sessions SET plan = json_set(plan, '$.parts', json((
    SELECT json_group_array(json_set(value, '$.name', substr(
        json_extract(value, '$.offer.label'), 1,
        instr(json_extract(value, '$.offer.label') || ':', ':') - 1
    ))) FROM json_each(plan, '$.parts')
))) WHERE mode = 'today';

DROP INDEX turns_recorded_lately;
CREATE INDEX turns_recorded_lately ON turns (profile_id, day) WHERE recording IS NOT NULL;

-- An answer that was given no follow-up of its own had the bank's.
UPDATE turns SET notes = json_set(notes, '$.follow_up', json((
    SELECT CASE WHEN further IS NULL THEN '[]' ELSE json_array(json(further)) END FROM (
        SELECT CASE WHEN turns.step = 'question-1' THEN json_extract(plan, '$.first.follow_up') ELSE (
            SELECT json_extract(notes, '$.next_question.follow_up') FROM turns AS earlier
            WHERE earlier.session_id = sessions.id
            AND earlier.step = 'question-' || (substr(turns.step, 10) - 1)
        ) END AS further FROM sessions WHERE id = turns.session_id
    )
))) WHERE step LIKE 'question-%' AND json_type(notes, '$.grade') IS NOT NULL
    AND json_type(notes, '$.follow_up') IS NULL;

-- A talk's progress says that it is over, which its last message's words did.
UPDATE turns SET notes = json_patch(notes, json_object('progress', json_object(
    'is_over', json('true'), 'is_leaving', json(CASE WHEN text LIKE '%bye%' THEN 'true' ELSE 'false' END)
)))
    WHERE json_extract(notes, '$.reply') = 'It was good to talk with you. Goodbye!';
