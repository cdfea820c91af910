-- Creates tinyhop's database and its three roles. Run it with psql 15 or later, as any role that has
-- CREATEROLE and CREATEDB, with OWNER_PASSWORD, ADMIN_PASSWORD and SERVER_PASSWORD in the
-- environment. It can be repeated, and then sets the passwords again. Only the owner can use the
-- database until `tinyhop migrate up` has run.
\set ON_ERROR_STOP on
\getenv owner_password OWNER_PASSWORD
\getenv admin_password ADMIN_PASSWORD
\getenv server_password SERVER_PASSWORD
SET client_min_messages = warning;

BEGIN;
SELECT format('CREATE ROLE %I', name)
FROM unnest(ARRAY['tinyhop_owner', 'tinyhop_admin', 'tinyhop_server']) AS name
WHERE to_regrole(name) IS NULL \gexec

ALTER ROLE tinyhop_owner LOGIN PASSWORD :'owner_password';
ALTER ROLE tinyhop_admin LOGIN PASSWORD :'admin_password';
ALTER ROLE tinyhop_server LOGIN PASSWORD :'server_password';

-- Only who can become a role may give it a database. Creating the role is not enough for that:
-- before PostgreSQL 16 it brings no membership, and from 16 on one that cannot be used.
SELECT 'GRANT tinyhop_owner TO CURRENT_USER'
FROM pg_roles WHERE rolname = current_user AND NOT rolsuper \gexec
COMMIT;

SELECT $$CREATE DATABASE tinyhop OWNER tinyhop_owner ENCODING 'UTF8' TEMPLATE template0$$
WHERE NOT EXISTS (SELECT FROM pg_database
                  WHERE datname = 'tinyhop' AND datdba = 'tinyhop_owner'::regrole) \gexec

SET ROLE tinyhop_owner;
REVOKE ALL ON DATABASE tinyhop FROM PUBLIC;
RESET ROLE;
