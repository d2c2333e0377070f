-- A teacher's classes. Each row is known by its names, so a restore adds what is missing.
CREATE TABLE classes (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    name TEXT NOT NULL COLLATE NOCASE,
    data TEXT NOT NULL,
    PRIMARY KEY (profile_id, name)
);
CREATE TABLE assignments (
    profile_id INTEGER NOT NULL,
    name TEXT NOT NULL COLLATE NOCASE,
    class TEXT NOT NULL COLLATE NOCASE,
    data TEXT NOT NULL,
    PRIMARY KEY (profile_id, name),
    FOREIGN KEY (profile_id, class) REFERENCES classes ON DELETE CASCADE
);
CREATE TABLE hand_ins (
    profile_id INTEGER NOT NULL,
    assignment TEXT NOT NULL COLLATE NOCASE,
    id TEXT NOT NULL,
    data TEXT NOT NULL,
    score TEXT,
    PRIMARY KEY (profile_id, assignment, id),
    FOREIGN KEY (profile_id, assignment) REFERENCES assignments ON DELETE CASCADE
);

-- For the speaking level.
CREATE INDEX turns_said_freely ON turns (profile_id, day) WHERE kind = 'answer'
    AND (step GLOB 'say-*' OR step GLOB 'question-*' OR step GLOB 'follow-*');
