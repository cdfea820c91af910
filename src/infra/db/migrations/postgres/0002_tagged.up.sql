-- oldest version: 2

-- The file of the same name in ../sqlite says what each change is for.

-- Versions ----------------------------------------------------------------------------------------

ALTER TABLE tinyhop_migrations ADD COLUMN oldest_version BIGINT;
