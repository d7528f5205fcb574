-- A table as loads name it, on one warehouse.
CREATE TABLE target (
    target     TEXT PRIMARY KEY,
    warehouse  TEXT NOT NULL,
    name       TEXT NOT NULL,
    full_name  TEXT,
    table_id   TEXT,
    finished   BOOLEAN NOT NULL
);

-- How far the copy of lakeferry_history reaches, for each table id.
CREATE TABLE history_position (
    table_id  TEXT PRIMARY KEY,
    batch     BIGINT NOT NULL,
    batch_id  TEXT NOT NULL
);

-- The last loaded content of each address.
CREATE TABLE loaded_file (
    table_id   TEXT NOT NULL,
    address    TEXT NOT NULL,
    load_id    TEXT NOT NULL,
    action     TEXT NOT NULL,
    batch_id   TEXT NOT NULL,
    stamp      TEXT NOT NULL,
    size       BIGINT NOT NULL,
    sha256     TEXT NOT NULL,
    head       TEXT NOT NULL,
    records    BIGINT NOT NULL,
    rows_hash  TEXT NOT NULL,
    PRIMARY KEY (table_id, address)
);

-- Every loaded version, so that its rows are known under any other name too.
CREATE TABLE loaded_version (
    table_id   TEXT NOT NULL,
    address    TEXT NOT NULL,
    size       BIGINT NOT NULL,
    sha256     TEXT NOT NULL,
    head       TEXT NOT NULL,
    records    BIGINT NOT NULL,
    rows_hash  TEXT NOT NULL,
    PRIMARY KEY (table_id, address, sha256)
);
CREATE INDEX loaded_version_by_rows ON loaded_version (table_id, rows_hash);
CREATE INDEX loaded_version_by_head ON loaded_version (table_id, head, size);

-- Files that were seen and not loaded: failed, skipped, or without rows.
CREATE TABLE held_file (
    target     TEXT NOT NULL,
    address    TEXT NOT NULL,
    state      TEXT NOT NULL,
    load_id    TEXT NOT NULL,
    source     TEXT NOT NULL,
    recipe     TEXT,
    options    TEXT NOT NULL,
    stamp      TEXT NOT NULL,
    size       BIGINT NOT NULL,
    sha256     TEXT,
    reason     TEXT NOT NULL,
    PRIMARY KEY (target, address)
);

-- What values have proven about a load's files, such as day before month.
CREATE TABLE convention (
    target   TEXT NOT NULL,
    load_id  TEXT NOT NULL,
    name     TEXT NOT NULL,
    value    TEXT NOT NULL,
    PRIMARY KEY (target, load_id, name)
);

-- Times are milliseconds since 1970.
CREATE TABLE run (
    id             TEXT PRIMARY KEY,
    target         TEXT NOT NULL,
    load_id        TEXT NOT NULL,
    recipe         TEXT,
    process        BIGINT NOT NULL,
    state          TEXT NOT NULL,
    started_at     BIGINT NOT NULL,
    ended_at       BIGINT,
    files          BIGINT NOT NULL DEFAULT 0,
    rows_loaded    BIGINT NOT NULL DEFAULT 0,
    rows_rejected  BIGINT NOT NULL DEFAULT 0,
    bytes          BIGINT NOT NULL DEFAULT 0,
    error          TEXT
);
CREATE INDEX run_by_time ON run (started_at);

CREATE TABLE last_run (
    target   TEXT NOT NULL,
    load_id  TEXT NOT NULL,
    run_id   TEXT NOT NULL,
    PRIMARY KEY (target, load_id)
);

-- When each scheduled load is due next, and the schedule by which that was worked out.
CREATE TABLE due_time (
    load_id   TEXT PRIMARY KEY,
    schedule  TEXT NOT NULL,
    due_at    BIGINT NOT NULL
);
