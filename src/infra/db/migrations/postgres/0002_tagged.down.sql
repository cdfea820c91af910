ALTER TABLE tinyhop_migrations DROP COLUMN oldest_version;
