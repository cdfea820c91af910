#!/usr/bin/env bash
# Follows the README on a system that may have nothing but micromamba.
# `./dev test deep debian13` runs it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

echo "== ./dev run"
TINYHOP_SERVER_LISTEN=127.0.0.1:0 TINYHOP_SERVER_ADMIN_LISTEN=127.0.0.1:0 \
  TINYHOP_DATABASE_URL=sqlite:$work/tinyhop.db ./dev run > >(tee "$work/log") 2>&1 &
server=$!
until origin=$(grep -soP '"public":"\K[^"]+' "$work/log"); do
  kill -0 $server # Ends the wait if the build has failed.
  sleep 1
done
scripts/install_packages.sh test
curl -fsS -H 'Accept: text/plain' "$origin/shorten" -d url=example.com/a/long/page -d code=hello
target=$(curl -fsS --write-out '%{redirect_url}' "$origin/hello")
kill $server
wait $server
[[ $target == https://example.com/a/long/page ]]

./dev package

# These need no second build. The browser's tests would learn nothing from another system, and nor
# would those on PostgreSQL that SQLite has passed.
./dev test scripts
./dev test e2e -m 'not browser'
./dev test e2e_postgres -m 'postgres and not browser'
