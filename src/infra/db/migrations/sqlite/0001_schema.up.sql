-- Throughout, times are Unix milliseconds and flags are 0 or 1.

-- The service -------------------------------------------------------------------------------------

CREATE TABLE counters (
  name    TEXT PRIMARY KEY,
  claimed INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE secrets (
  name  TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- A row per commit that outdates something cached.
CREATE TABLE changes (
  position INTEGER PRIMARY KEY,
  origin   INTEGER NOT NULL,
  made_at  INTEGER NOT NULL,
  subjects TEXT NOT NULL
) STRICT;

CREATE TABLE audit_log (
  id      INTEGER PRIMARY KEY,
  made_at INTEGER NOT NULL,
  actor   TEXT NOT NULL,
  action  TEXT NOT NULL,
  subject TEXT NOT NULL,
  detail  TEXT NOT NULL,
  link_id INTEGER NOT NULL  -- 0 unless the subject is a link
) STRICT;
CREATE INDEX audit_log_by_link ON audit_log (link_id) WHERE link_id <> 0;
CREATE INDEX audit_log_by_actor ON audit_log (actor, id);
CREATE INDEX audit_log_by_action ON audit_log (action, id);
CREATE INDEX audit_log_by_subject ON audit_log (subject, id);

-- Accounts ----------------------------------------------------------------------------------------

-- Users and teams, in one space of ids and names. An id is never given out twice.
CREATE TABLE accounts (
  id            INTEGER PRIMARY KEY AUTOINCREMENT,
  name          TEXT NOT NULL UNIQUE,  -- in lower case
  is_team       INTEGER NOT NULL DEFAULT 0,
  is_admin      INTEGER NOT NULL DEFAULT 0,
  locked        INTEGER NOT NULL DEFAULT 0,
  suspended     INTEGER NOT NULL DEFAULT 0,
  created_at    INTEGER NOT NULL DEFAULT 0,
  password_hash TEXT NOT NULL DEFAULT '',
  token_epoch   INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX accounts_admins ON accounts (id) WHERE is_admin = 1;

CREATE TABLE memberships (
  user_id INTEGER NOT NULL,
  team_id INTEGER NOT NULL,
  PRIMARY KEY (user_id, team_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX memberships_by_team ON memberships (team_id);

CREATE TABLE api_keys (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  hash       TEXT NOT NULL UNIQUE,
  user_id    INTEGER NOT NULL,
  name       TEXT NOT NULL,
  hint       TEXT NOT NULL,
  read_only  INTEGER NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX api_keys_by_user ON api_keys (user_id);

-- Invitations and password resets that have not been used.
CREATE TABLE tickets (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  hash        TEXT NOT NULL UNIQUE,
  user_id     INTEGER NOT NULL,  -- 0 for an invitation
  makes_admin INTEGER NOT NULL,
  issuer_id   INTEGER NOT NULL,  -- 0 for the command line
  created_at  INTEGER NOT NULL,
  expires_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX tickets_by_user ON tickets (user_id);

-- Sessions that were signed out of, until their tokens expire.
CREATE TABLE ended_sessions (
  id         INTEGER PRIMARY KEY,
  expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX ended_sessions_by_expiry ON ended_sessions (expires_at);

-- Gains its one row with the first admin, and keeps it.
CREATE TABLE setup (
  done INTEGER PRIMARY KEY
) STRICT;

-- Links -------------------------------------------------------------------------------------------

-- Every code ever issued, with all that a redirect needs. This key alone decides whether a code is
-- free. A renamed link has a row for each of its codes; a purged one keeps them, emptied.
CREATE TABLE codes (
  code       TEXT NOT NULL,
  domain     TEXT NOT NULL,  -- empty for the default domain
  link_id    INTEGER NOT NULL,
  owner_id   INTEGER NOT NULL,
  state      INTEGER NOT NULL,
  expires_at INTEGER,
  target     TEXT NOT NULL,
  options    BLOB,           -- packed; null for a plain link
  PRIMARY KEY (code, domain)
) STRICT, WITHOUT ROWID;

CREATE TABLE domains (
  name          TEXT PRIMARY KEY,
  root_url      TEXT,
  not_found_url TEXT
) STRICT, WITHOUT ROWID;

CREATE TABLE links (
  id                 INTEGER PRIMARY KEY,
  code               TEXT NOT NULL,
  domain             TEXT NOT NULL,
  owner_id           INTEGER NOT NULL,  -- 0 for nobody
  state              INTEGER NOT NULL,
  has_generated_code INTEGER NOT NULL,
  created_at         INTEGER NOT NULL,
  changed_at         INTEGER NOT NULL,
  expires_at         INTEGER,
  tags               TEXT NOT NULL,     -- one a line
  aliases            TEXT NOT NULL,     -- one a line
  title              TEXT NOT NULL,
  words              TEXT NOT NULL,     -- codes, title and tags in lower case, for search
  target             TEXT NOT NULL,
  options            BLOB
) STRICT;
CREATE INDEX links_by_owner ON links (owner_id, created_at, id);
CREATE INDEX links_by_age ON links (created_at, id);
-- A usual link is in none of these.
CREATE INDEX links_not_live ON links (owner_id, state, created_at, id) WHERE state <> 0;
CREATE INDEX links_expiring ON links (owner_id, expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX links_with_options ON links (owner_id, created_at, id) WHERE options IS NOT NULL;
CREATE INDEX links_by_domain ON links (domain, created_at, id) WHERE domain <> '';
CREATE INDEX links_by_owner_and_domain ON links (owner_id, domain, created_at, id)
  WHERE domain <> '';

-- How many rows of `links` each owner has.
CREATE TABLE link_counts (
  owner_id INTEGER PRIMARY KEY,
  links    INTEGER NOT NULL
) STRICT;

-- Counts live apart, so that traffic never writes to a link's own rows.
CREATE TABLE link_totals (
  link_id         INTEGER PRIMARY KEY,
  owner_id        INTEGER NOT NULL,
  clicks          INTEGER NOT NULL DEFAULT 0,
  imported_clicks INTEGER NOT NULL DEFAULT 0,  -- among them; known only as a total
  bots            INTEGER NOT NULL DEFAULT 0,
  last_visited_at INTEGER,  -- by a person
  last_used_at    INTEGER,  -- by anything; outlives an erasure of statistics
  visits_used     INTEGER NOT NULL DEFAULT 0  -- of max_visits
) STRICT;
CREATE INDEX link_totals_by_clicks ON link_totals (owner_id, clicks, link_id);
CREATE INDEX link_totals_of_all_by_clicks ON link_totals (clicks, link_id);

CREATE TABLE link_tags (
  owner_id   INTEGER NOT NULL,
  tag        TEXT NOT NULL,
  created_at INTEGER NOT NULL,  -- the link's
  link_id    INTEGER NOT NULL,
  PRIMARY KEY (owner_id, tag, created_at, link_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX link_tags_of_all ON link_tags (tag, created_at, link_id);

-- Links by a hash of their exact target. A link's slot is its id, except that slot 0 holds the one
-- that its owner gets back on shortening the target again. Other domains have a negative
-- slot each for that.
CREATE TABLE link_targets (
  target_hash INTEGER NOT NULL,
  owner_id    INTEGER NOT NULL,
  slot        INTEGER NOT NULL,
  link_id     INTEGER NOT NULL,
  PRIMARY KEY (target_hash, owner_id, slot)
) STRICT, WITHOUT ROWID;

-- Creations that carried an Idempotency-Key, kept for a day.
CREATE TABLE creation_keys (
  fingerprint TEXT PRIMARY KEY,
  link_id     INTEGER NOT NULL,
  created_at  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX creation_keys_by_age ON creation_keys (created_at);

-- Who made an anonymous link, as a keyed hash of the address, kept for a few days.
CREATE TABLE link_creators (
  link_id    INTEGER PRIMARY KEY,
  mark       INTEGER NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX link_creators_by_mark ON link_creators (mark);
CREATE INDEX link_creators_by_age ON link_creators (created_at);

-- Free codes made ahead of time. Claiming one deletes its row.
CREATE TABLE code_pool (
  code     TEXT PRIMARY KEY,
  position INTEGER NOT NULL  -- lower ones go first; 0 for a recycled code
) STRICT, WITHOUT ROWID;
CREATE INDEX code_pool_by_position ON code_pool (position);

-- Search ------------------------------------------------------------------------------------------

-- Which links hold each run of three characters. Indexing a link costs more than storing it, so a
-- new or edited link waits in the backlog, where a search reads it directly. Every link is in
-- exactly one of the two.
CREATE VIRTUAL TABLE link_search USING fts5 (
  text, content = '', detail = none, columnsize = 0, tokenize = 'trigram case_sensitive 1'
);
CREATE VIRTUAL TABLE link_search_runs USING fts5vocab (link_search, instance);
CREATE TABLE link_search_backlog (link_id INTEGER PRIMARY KEY) STRICT;

-- Visits ------------------------------------------------------------------------------------------

-- A row per batch of clicks, from its flush until its fold.
CREATE TABLE visit_journal (
  writer    INTEGER NOT NULL,
  sequence  INTEGER NOT NULL,
  state     INTEGER NOT NULL,  -- 0 waiting, 1 in the current fold, 2 unreadable
  stored_at INTEGER NOT NULL,
  links     INTEGER NOT NULL,
  weight    INTEGER NOT NULL,
  payload   BLOB NOT NULL,
  PRIMARY KEY (writer, sequence)
) STRICT;

-- The last batch stored by each run of a server. It outlives the batch, so a repeat is recognised.
CREATE TABLE visit_writers (
  writer    INTEGER PRIMARY KEY,
  sequence  INTEGER NOT NULL,
  stored_at INTEGER NOT NULL
) STRICT;

-- One row: how far the current fold has got. Whoever writes segments locks it first.
CREATE TABLE visit_fold (
  number       INTEGER NOT NULL PRIMARY KEY,
  done_through INTEGER NOT NULL,  -- a link's id
  touched_at   INTEGER            -- NULL between folds
) STRICT;
INSERT INTO visit_fold VALUES (0, 0, NULL);

-- The visits of one subject on one UTC day are the sum of a few segments. `cells` is in the key so
-- that the index alone says which to merge.
CREATE TABLE visit_segments (
  scope      INTEGER NOT NULL,  -- 0 a link, 1 an account, 2 everything
  subject_id INTEGER NOT NULL,
  day        INTEGER NOT NULL,  -- since 1970
  part       INTEGER NOT NULL,
  cells      INTEGER NOT NULL,
  stripped   INTEGER NOT NULL,  -- of all but its times, by retention
  summary    BLOB NOT NULL,
  detail     BLOB NOT NULL,
  PRIMARY KEY (scope, subject_id, day, part, cells)
) STRICT;
CREATE INDEX visit_segments_to_strip ON visit_segments (day) WHERE stripped = 0;

-- Clicks made until then are ignored, wherever they were waiting.
CREATE TABLE visit_erasures (
  link_id   INTEGER PRIMARY KEY,
  erased_at INTEGER NOT NULL
) STRICT;

-- Segments of erased and transferred links that the roll-ups have yet to follow, in order.
CREATE TABLE visit_moves (
  id         INTEGER PRIMARY KEY,
  link_id    INTEGER NOT NULL,
  from_owner INTEGER NOT NULL,
  to_owner   INTEGER,  -- NULL for an erasure
  day        INTEGER NOT NULL,
  summary    BLOB NOT NULL,
  detail     BLOB NOT NULL
) STRICT;

-- The sums of `link_totals` for each owner.
CREATE TABLE click_counts (
  owner_id        INTEGER PRIMARY KEY,
  clicks          INTEGER NOT NULL,
  imported_clicks INTEGER NOT NULL
) STRICT;

-- Abuse -------------------------------------------------------------------------------------------

CREATE TABLE bans (
  host       TEXT PRIMARY KEY,
  reason     TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Nothing about the reporter is kept.
CREATE TABLE reports (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  link_id    INTEGER NOT NULL,
  slot       INTEGER NOT NULL,
  state      INTEGER NOT NULL,  -- 0 while open
  reason     TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;
-- A link has a few slots for open reports, which bounds them however many writers race.
CREATE UNIQUE INDEX reports_open ON reports (link_id, slot) WHERE state = 0;
CREATE INDEX reports_by_state ON reports (state, id);

-- Webhooks ----------------------------------------------------------------------------------------

CREATE TABLE webhooks (
  id                INTEGER PRIMARY KEY AUTOINCREMENT,
  url               TEXT NOT NULL,
  secret            TEXT NOT NULL,
  events            INTEGER NOT NULL,            -- a bit for each kind
  created_at        INTEGER NOT NULL,
  due_at            INTEGER NOT NULL DEFAULT 0,  -- when its last turn ended, or its back-off will
  leased_until      INTEGER NOT NULL DEFAULT 0,  -- also tells one turn from the next
  failures          INTEGER NOT NULL DEFAULT 0,
  last_error        TEXT NOT NULL DEFAULT '',
  last_delivered_at INTEGER,
  dropped           INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Written in the commit that they tell of, and deleted on delivery.
CREATE TABLE webhook_messages (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  webhook_id INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  due_at     INTEGER NOT NULL,
  failures   INTEGER NOT NULL DEFAULT 0,
  size       INTEGER NOT NULL,
  body       TEXT NOT NULL
) STRICT;
CREATE INDEX webhook_messages_due ON webhook_messages (webhook_id, due_at, id);
