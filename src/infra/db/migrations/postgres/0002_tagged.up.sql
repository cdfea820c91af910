-- oldest version: 2

-- The file of the same name in ../sqlite says what each change is for.

-- Versions ----------------------------------------------------------------------------------------

ALTER TABLE tinyhop_migrations ADD COLUMN oldest_version BIGINT;

-- Every write ends with a call of this, which fails unless that version can run on the schema.
CREATE FUNCTION tinyhop_admit(known BIGINT) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  IF (SELECT known NOT BETWEEN max(coalesce(oldest_version, version)) AND max(version)
      FROM tinyhop_migrations) THEN
    RAISE 'another version of tinyhop has migrated it' USING ERRCODE = 'operator_intervention';
  END IF;
END
$$;

ALTER TABLE changes ADD COLUMN format BIGINT DEFAULT 1;
ALTER TABLE changes ALTER COLUMN format DROP DEFAULT;
ALTER TABLE changes ADD CONSTRAINT this_tinyhop_is_too_old_for_the_schema
  CHECK (format IS NOT NULL);

-- 0.1 would take the row of an alias, which now holds no target, for the whole link.
ALTER TABLE codes RENAME COLUMN short_target TO indexed_target;
ALTER TABLE codes RENAME COLUMN short_options TO indexed_options;

ALTER TABLE visit_fold RENAME COLUMN done_through TO folded_through;

-- Citus -------------------------------------------------------------------------------------------

-- deploy/postgresql/citus.sql reads these comments. They mark what grows with links and clicks, and
-- tables that are joined by a link's id lie beside `links`. A table without one stays small, or is
-- a queue that is emptied, and every node has all of it.
COMMENT ON TABLE codes               IS 'distributed by code';
COMMENT ON TABLE links               IS 'distributed by id';
COMMENT ON TABLE link_totals         IS 'distributed by link_id beside links';
COMMENT ON TABLE link_tags           IS 'distributed by link_id beside links';
COMMENT ON TABLE link_creators       IS 'distributed by link_id beside links';
COMMENT ON TABLE link_search         IS 'distributed by rowid beside links';
COMMENT ON TABLE link_search_backlog IS 'distributed by link_id beside links';
COMMENT ON TABLE visit_erasures      IS 'distributed by link_id beside links';
COMMENT ON TABLE visit_segments      IS 'distributed by subject_id beside links';
COMMENT ON TABLE link_targets        IS 'distributed by target_hash';
COMMENT ON TABLE creation_keys       IS 'distributed by fingerprint';
COMMENT ON TABLE audit_log           IS 'distributed by id';

-- Links -------------------------------------------------------------------------------------------

ALTER TABLE links ADD COLUMN hidden_states BIGINT NOT NULL DEFAULT 0;
ALTER TABLE links ADD COLUMN version BIGINT NOT NULL DEFAULT 1;
ALTER TABLE domains ADD COLUMN version BIGINT NOT NULL DEFAULT 1;

CREATE TABLE outdated_links (link_id BIGINT PRIMARY KEY);
INSERT INTO outdated_links
  SELECT id FROM links
  WHERE options IS NOT NULL OR aliases <> '' OR target LIKE '%!%%' ESCAPE '!'
     OR (has_generated_code = 0 AND substr(words, 1, length(code)) <> code);

-- Teams -------------------------------------------------------------------------------------------

ALTER TABLE memberships ADD COLUMN added_by BIGINT NOT NULL DEFAULT 0;

-- Forms and reports -------------------------------------------------------------------------------

CREATE TABLE admitted_forms (
  link_id   BIGINT NOT NULL,
  digest    BIGINT NOT NULL,
  lapses_at BIGINT NOT NULL,
  PRIMARY KEY (link_id, digest)
);
COMMENT ON TABLE admitted_forms IS 'distributed by link_id beside links';

ALTER TABLE reports ADD COLUMN target TEXT COLLATE "C" NOT NULL DEFAULT '';
ALTER TABLE reports ADD COLUMN options BYTEA;
ALTER TABLE reports ADD COLUMN form_digest BIGINT;
CREATE UNIQUE INDEX reports_by_link ON reports (link_id, form_digest);

ALTER TABLE reports ADD COLUMN last_code TEXT COLLATE "C" NOT NULL DEFAULT '';
ALTER TABLE reports ADD COLUMN last_domain TEXT COLLATE "C" NOT NULL DEFAULT '';
ALTER TABLE reports ADD COLUMN last_owner_id BIGINT NOT NULL DEFAULT 0;
WITH listed AS MATERIALIZED (SELECT r.id FROM reports r JOIN links l ON l.id = r.link_id)
DELETE FROM reports WHERE id NOT IN (SELECT id FROM listed);

-- Visits ------------------------------------------------------------------------------------------

ALTER TABLE visit_fold ADD COLUMN erasures BIGINT NOT NULL DEFAULT 0;
ALTER TABLE visit_erasures ADD COLUMN number BIGINT NOT NULL DEFAULT 0;

ALTER TABLE visit_journal ADD COLUMN done_through BIGINT NOT NULL DEFAULT 0;
ALTER TABLE visit_moves ADD COLUMN set_aside BIGINT NOT NULL DEFAULT 0;
CREATE INDEX visit_moves_by_state ON visit_moves (set_aside, id);
CREATE INDEX visit_segments_set_aside ON visit_segments (day) WHERE part < 0;

-- Webhooks ----------------------------------------------------------------------------------------

CREATE INDEX webhook_messages_failing ON webhook_messages (webhook_id) WHERE failures > 0;

ALTER TABLE webhook_messages ADD COLUMN owner_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE webhook_messages ADD COLUMN link_id BIGINT NOT NULL DEFAULT 0;
CREATE INDEX webhook_messages_by_link ON webhook_messages (link_id) WHERE link_id <> 0;
