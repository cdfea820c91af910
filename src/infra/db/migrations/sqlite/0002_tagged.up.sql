-- oldest version: 2

-- Versions ----------------------------------------------------------------------------------------

-- The oldest tinyhop that can run on the schema, as the number of the last migration that it knows.
-- NULL stands for the migration's own number.
ALTER TABLE tinyhop_migrations ADD COLUMN oldest_version INTEGER;

-- tinyhop 0.1 looks at the schema's version only as it starts, and would destroy records that it
-- cannot read. These two changes fail the writes of one that outlives this migration. It can still
-- follow `changes`, so its cache stays right, and add its clicks to `visit_journal`.

-- Every commit that touches a link adds a row here, and 0.1 gives no `format`.
ALTER TABLE changes RENAME TO old_changes;
CREATE TABLE changes (
  position INTEGER PRIMARY KEY,
  origin   INTEGER NOT NULL,
  made_at  INTEGER NOT NULL,
  subjects TEXT NOT NULL,
  format   INTEGER CONSTRAINT this_tinyhop_is_too_old_for_the_schema CHECK (format IS NOT NULL)
) STRICT;
INSERT INTO changes SELECT *, 1 FROM old_changes;
DROP TABLE old_changes;

-- Every commit that touches statistics first updates this column.
ALTER TABLE visit_fold RENAME COLUMN done_through TO folded_through;

-- Links -------------------------------------------------------------------------------------------

-- A bit for each state that holds besides the one that shows.
ALTER TABLE links ADD COLUMN hidden_states INTEGER NOT NULL DEFAULT 0;
ALTER TABLE links ADD COLUMN version INTEGER NOT NULL DEFAULT 1;
ALTER TABLE domains ADD COLUMN version INTEGER NOT NULL DEFAULT 1;

-- Links whose `words`, or whose rows in `codes` for any letter case, the server has yet to work out.
CREATE TABLE outdated_links (link_id INTEGER PRIMARY KEY) STRICT;
INSERT INTO outdated_links
  SELECT id FROM links
  WHERE options IS NOT NULL OR aliases <> '' OR target LIKE '%!%%' ESCAPE '!'
     OR (has_generated_code = 0 AND substr(words, 1, length(code)) <> code);

-- Teams -------------------------------------------------------------------------------------------

-- The user whose allowance of teams the membership counts against; 0 for an admin or if unknown.
ALTER TABLE memberships ADD COLUMN added_by INTEGER NOT NULL DEFAULT 0;

-- Forms and reports -------------------------------------------------------------------------------

-- The forms that have lately used a visit of a limited link, so that a double tap uses only one.
CREATE TABLE admitted_forms (
  link_id   INTEGER NOT NULL,
  digest    INTEGER NOT NULL,
  lapses_at INTEGER NOT NULL,
  PRIMARY KEY (link_id, digest)
) STRICT, WITHOUT ROWID;

-- Where the link led when it was reported, and by which form.
ALTER TABLE reports ADD COLUMN target TEXT NOT NULL DEFAULT '';
ALTER TABLE reports ADD COLUMN options BLOB;
ALTER TABLE reports ADD COLUMN form_digest INTEGER;
CREATE UNIQUE INDEX reports_by_link ON reports (link_id, form_digest);

-- Set when the link is erased. What 0.1 left of an erased link's reports was listed nowhere.
ALTER TABLE reports ADD COLUMN last_code TEXT NOT NULL DEFAULT '';
ALTER TABLE reports ADD COLUMN last_domain TEXT NOT NULL DEFAULT '';
ALTER TABLE reports ADD COLUMN last_owner_id INTEGER NOT NULL DEFAULT 0;
WITH listed AS MATERIALIZED (SELECT r.id FROM reports r JOIN links l ON l.id = r.link_id)
DELETE FROM reports WHERE id NOT IN (SELECT id FROM listed);

-- Visits ------------------------------------------------------------------------------------------

-- Erasures are numbered, so that clicks are told to be earlier or later without trusting a clock.
ALTER TABLE visit_fold ADD COLUMN erasures INTEGER NOT NULL DEFAULT 0;
ALTER TABLE visit_erasures ADD COLUMN number INTEGER NOT NULL DEFAULT 0;

-- What cannot be read is set aside, and tried again. A batch's links up to `done_through` had been
-- counted by then. A segment that is set aside has a negative `part`.
ALTER TABLE visit_journal ADD COLUMN done_through INTEGER NOT NULL DEFAULT 0;
ALTER TABLE visit_moves ADD COLUMN set_aside INTEGER NOT NULL DEFAULT 0;
CREATE INDEX visit_moves_by_state ON visit_moves (set_aside, id);
CREATE INDEX visit_segments_set_aside ON visit_segments (day) WHERE part < 0;

-- Webhooks ----------------------------------------------------------------------------------------

-- A webhook is failing while any of its messages is, even if others are delivered.
CREATE INDEX webhook_messages_failing ON webhook_messages (webhook_id) WHERE failures > 0;

-- The owner of the link that it tells of, or 0. A full queue drops the messages of its largest owner.
ALTER TABLE webhook_messages ADD COLUMN owner_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE webhook_messages ADD COLUMN link_id INTEGER NOT NULL DEFAULT 0;
CREATE INDEX webhook_messages_by_link ON webhook_messages (link_id) WHERE link_id <> 0;
