CREATE TEMPORARY TABLE stored (
  codes INTEGER CONSTRAINT "tinyhop 0.1 would destroy links and clicks stored since; restore a backup"
                CHECK (codes = 0)
);
INSERT INTO stored SELECT count(*) FROM (SELECT 1 FROM codes LIMIT 1);

DROP TABLE outdated_links;
ALTER TABLE links DROP COLUMN hidden_states;
ALTER TABLE links DROP COLUMN version;
ALTER TABLE domains DROP COLUMN version;
DROP INDEX webhook_messages_by_link;
ALTER TABLE webhook_messages DROP COLUMN link_id;
ALTER TABLE webhook_messages DROP COLUMN owner_id;
DROP INDEX visit_segments_set_aside;
DROP INDEX visit_moves_by_state;
ALTER TABLE visit_moves DROP COLUMN set_aside;
ALTER TABLE visit_journal DROP COLUMN done_through;
ALTER TABLE visit_erasures DROP COLUMN number;
ALTER TABLE visit_fold DROP COLUMN erasures;
DROP INDEX webhook_messages_failing;
DROP TABLE admitted_forms;
DROP INDEX reports_by_link;
ALTER TABLE reports DROP COLUMN target;
ALTER TABLE reports DROP COLUMN options;
ALTER TABLE reports DROP COLUMN form_digest;
ALTER TABLE reports DROP COLUMN last_code;
ALTER TABLE reports DROP COLUMN last_domain;
ALTER TABLE reports DROP COLUMN last_owner_id;
ALTER TABLE memberships DROP COLUMN added_by;
ALTER TABLE visit_fold RENAME COLUMN folded_through TO done_through;
ALTER TABLE changes DROP COLUMN format;
ALTER TABLE tinyhop_migrations DROP COLUMN oldest_version;
