CREATE TABLE cards (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    prompt TEXT NOT NULL,
    answer TEXT NOT NULL,
    state TEXT,                       -- the fsrs card, once it has been reviewed
    due TEXT NOT NULL,
    met INTEGER NOT NULL DEFAULT 1,   -- lessons on an idiom, or times that a word was flagged
    met_day TEXT NOT NULL,
    reviewed_day TEXT,
    muted INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (profile_id, kind, key)
);
CREATE INDEX cards_by_due ON cards (profile_id, kind, muted, due);
CREATE INDEX cards_by_meeting ON cards (profile_id, kind, met_day);
CREATE INDEX cards_by_review ON cards (profile_id, reviewed_day);

-- Daily counts and sums behind the trends, so that no screen has to read old turns.
CREATE TABLE tallies (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    kind TEXT NOT NULL,
    day TEXT NOT NULL,
    name TEXT NOT NULL,
    count INTEGER NOT NULL,
    total REAL NOT NULL,
    PRIMARY KEY (profile_id, kind, day, name)
) WITHOUT ROWID;
