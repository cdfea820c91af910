-- Spreads a tinyhop database over a Citus cluster, all or nothing. Run it once with psql as the
-- tables' owner, after `tinyhop migrate up`. From then on every migration runs it by itself.
\set ON_ERROR_STOP on
BEGIN;
SET LOCAL client_min_messages = warning;

-- A migration gives a table its place by a comment, such as 'distributed by link_id beside links'.
-- Any other table becomes a reference table.
CREATE TEMPORARY TABLE layout ON COMMIT DROP AS
SELECT relname::text AS name,
       substring(obj_description(oid, 'pg_class') FROM '^distributed by (\w+)') AS distributed_by,
       substring(obj_description(oid, 'pg_class') FROM ' beside (\w+)$') AS beside
FROM pg_class WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r';

DO $$
DECLARE
  next layout;
BEGIN
  IF NOT EXISTS (SELECT FROM layout WHERE name = 'codes' AND distributed_by IS NOT NULL) THEN
    RAISE 'the tables do not say how to distribute them; run `tinyhop migrate up` first';
  END IF;
  FOR next IN SELECT * FROM layout ORDER BY distributed_by IS NULL, beside NULLS FIRST, name LOOP
    CONTINUE WHEN next.name::regclass IN (SELECT logicalrelid FROM pg_dist_partition);
    IF next.distributed_by IS NULL THEN
      PERFORM create_reference_table(next.name);
    ELSE
      PERFORM create_distributed_table(next.name, next.distributed_by,
                                       colocate_with => coalesce(next.beside, 'none'));
    END IF;
    PERFORM truncate_local_data_after_distributing_table(next.name);
  END LOOP;
END
$$;

COMMIT;
