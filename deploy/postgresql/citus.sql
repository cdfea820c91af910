-- Spreads a tinyhop database over a Citus cluster, all or nothing. Run it with psql as the tables'
-- owner, after `tinyhop migrate up`, and again after an upgrade that adds tables.
\set ON_ERROR_STOP on
BEGIN;
SET LOCAL client_min_messages = warning;

CREATE TEMPORARY TABLE layout (step SERIAL, name TEXT, distributed_by TEXT, beside TEXT)
  ON COMMIT DROP;

-- What grows with links and clicks. Tables that are joined by a link's id lie beside `links`.
INSERT INTO layout (name, distributed_by, beside) VALUES
  ('codes',               'code',        'none'),
  ('links',               'id',          'none'),
  ('link_totals',         'link_id',     'links'),
  ('link_tags',           'link_id',     'links'),
  ('link_creators',       'link_id',     'links'),
  ('link_search',         'rowid',       'links'),
  ('link_search_backlog', 'link_id',     'links'),
  ('visit_erasures',      'link_id',     'links'),
  ('visit_segments',      'subject_id',  'links'),
  ('link_targets',        'target_hash', 'none'),
  ('creation_keys',       'fingerprint', 'none'),
  ('audit_log',           'id',          'none');

-- What stays small, or is a queue that is emptied. Every node has all of it.
INSERT INTO layout (name) VALUES
  ('accounts'),
  ('api_keys'),
  ('bans'),
  ('changes'),
  ('click_counts'),
  ('code_pool'),
  ('counters'),
  ('domains'),
  ('ended_sessions'),
  ('link_counts'),
  ('memberships'),
  ('reports'),
  ('secrets'),
  ('setup'),
  ('tickets'),
  ('tinyhop_migrations'),
  ('visit_fold'),
  ('visit_journal'),
  ('visit_moves'),
  ('visit_writers'),
  ('webhook_messages'),
  ('webhooks');

DO $$
DECLARE
  next layout;
BEGIN
  FOR next IN SELECT * FROM layout ORDER BY step LOOP
    CONTINUE WHEN next.name::regclass IN (SELECT logicalrelid FROM pg_dist_partition);
    IF next.distributed_by IS NULL THEN
      PERFORM create_reference_table(next.name);
    ELSE
      PERFORM create_distributed_table(next.name, next.distributed_by,
                                       colocate_with => next.beside);
    END IF;
    PERFORM truncate_local_data_after_distributing_table(next.name);
  END LOOP;
END
$$;

COMMIT;
