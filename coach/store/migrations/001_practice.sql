-- A `day` is the learner's local date when the row was written; times carry their UTC offset.
CREATE TABLE profiles (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    first_language TEXT,
    keep_recordings INTEGER NOT NULL DEFAULT 0,
    focus_topics TEXT NOT NULL DEFAULT '[]'
);

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    mode TEXT NOT NULL,
    title TEXT NOT NULL,
    plan TEXT NOT NULL,
    started_at TEXT NOT NULL,
    finished_day TEXT,
    score REAL,
    figures TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX sessions_by_profile ON sessions (profile_id, id);
CREATE INDEX sessions_by_mode ON sessions (profile_id, mode, id);
CREATE INDEX sessions_by_day ON sessions (profile_id, mode, finished_day);

CREATE TABLE turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    profile_id INTEGER NOT NULL,
    step TEXT NOT NULL,
    attempt INTEGER NOT NULL,
    request_key TEXT,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    score TEXT,
    provenance TEXT,
    delivery TEXT,
    notes TEXT NOT NULL,
    recording TEXT,
    created_at TEXT NOT NULL,
    day TEXT NOT NULL,
    UNIQUE (session_id, step, attempt),
    UNIQUE (session_id, request_key)
);
CREATE INDEX turns_by_day ON turns (profile_id, day);
CREATE INDEX turns_recorded ON turns (profile_id, text, id) WHERE recording IS NOT NULL;
CREATE INDEX turns_recorded_lately ON turns (profile_id, id) WHERE recording IS NOT NULL;

CREATE TABLE days (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    day TEXT NOT NULL,
    score REAL NOT NULL,
    streak INTEGER NOT NULL,
    finished_at TEXT NOT NULL,
    PRIMARY KEY (profile_id, day)
);
