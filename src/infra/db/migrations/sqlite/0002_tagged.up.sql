-- oldest version: 2

-- Versions ----------------------------------------------------------------------------------------

-- The oldest tinyhop that can run on the schema, as the number of the last migration that it knows.
-- NULL stands for the migration's own number.
ALTER TABLE tinyhop_migrations ADD COLUMN oldest_version INTEGER;
