DO $$
BEGIN
  IF EXISTS (SELECT FROM codes) THEN
    RAISE 'tinyhop 0.1 would destroy links and clicks stored since; restore a backup';
  END IF;
END
$$;

DROP FUNCTION tinyhop_admit;
ALTER TABLE memberships DROP COLUMN added_by;
ALTER TABLE changes DROP COLUMN format;
ALTER TABLE tinyhop_migrations DROP COLUMN oldest_version;
