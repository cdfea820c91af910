CREATE TEMPORARY TABLE stored (
  codes INTEGER CONSTRAINT "tinyhop 0.1 would destroy links and clicks stored since; restore a backup"
                CHECK (codes = 0)
);
INSERT INTO stored SELECT count(*) FROM (SELECT 1 FROM codes LIMIT 1);

ALTER TABLE memberships DROP COLUMN added_by;
ALTER TABLE changes DROP COLUMN format;
ALTER TABLE tinyhop_migrations DROP COLUMN oldest_version;
