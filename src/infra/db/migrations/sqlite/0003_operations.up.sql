-- oldest version: 2

-- A row for each name that a certificate has been ordered for. Empty text stands for none.
CREATE TABLE certificates (
  name             TEXT PRIMARY KEY,
  version          INTEGER NOT NULL,

  -- The one that is served.
  chain            TEXT NOT NULL,
  private_key      TEXT NOT NULL,
  valid_from       INTEGER NOT NULL,
  valid_until      INTEGER NOT NULL,
  authority        TEXT NOT NULL,
  received_at      INTEGER NOT NULL,

  -- The open order, which any instance can go on with, and answer the challenge of.
  order_url        TEXT NOT NULL,
  order_key        TEXT NOT NULL,
  token            TEXT NOT NULL,
  proof            TEXT NOT NULL,
  is_proof_offered INTEGER NOT NULL,
  placed_at        INTEGER NOT NULL,

  -- Failures since the last certificate, and the pause after them.
  refusals         INTEGER NOT NULL,
  outages          INTEGER NOT NULL,
  error            TEXT NOT NULL,
  next_at          INTEGER NOT NULL,
  allowed_at       INTEGER NOT NULL
) STRICT;
CREATE INDEX certificates_by_token ON certificates (token) WHERE token <> '';

-- For each `backup.url`, the newest verified backup, if `name` is not empty, and what went wrong in
-- the latest attempt.
CREATE TABLE last_backups (
  place   TEXT PRIMARY KEY,
  name    TEXT NOT NULL,
  size    INTEGER NOT NULL,
  made_at INTEGER NOT NULL,
  error   TEXT NOT NULL
) STRICT, WITHOUT ROWID;
