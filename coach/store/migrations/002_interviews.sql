CREATE TABLE answers (
    turn_id INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    profile_id INTEGER NOT NULL,
    topic TEXT NOT NULL,
    question TEXT NOT NULL,
    score REAL NOT NULL
);
CREATE INDEX answers_by_topic ON answers (profile_id, topic, question);

CREATE TABLE topics (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    topic TEXT NOT NULL,
    answers INTEGER NOT NULL,
    average REAL NOT NULL,
    PRIMARY KEY (profile_id, topic)
);

-- Vectors of bank questions, as little-endian float32.
CREATE TABLE embeddings (
    model TEXT NOT NULL,
    text TEXT NOT NULL,
    vector BLOB NOT NULL,
    PRIMARY KEY (model, text)
);
