#!/usr/bin/env bash
# Usage: bare_archive.sh <ARCHIVE
# Uses the archive as a user would, with only what a minimal Debian has: not even curl.
# `./dev test deep archive` runs it.
set -euo pipefail
trap 'echo "bare_archive.sh: line $LINENO failed" >&2; cat log >&2' ERR

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir "two words" bin
tar -xz -C "two words"
ln -s "$work/two words"/*/tinyhop bin
PATH=$work/bin:$PATH
touch log
if ldconfig --print-cache | grep -E 'libcurl|libpq'; then false; fi

printf 'url,code\nhttps://b\xfccher.example/,books\n' >links.csv
export TINYHOP_SERVER_LISTEN=127.0.0.1:0 TINYHOP_SERVER_ADMIN_LISTEN=127.0.0.1:0
export TINYHOP_TLS_LISTEN=127.0.0.1:0 TINYHOP_TLS_ACME_DIRECTORY=https://127.0.0.1:1/dir
tinyhop serve --https s.example 2>log &
server=$!
until grep -q '"serving https"' log && port=$(grep -oP '"public":"[^"]+:\K\d+' log); do
  kill -0 $server
  sleep 0.1
done
tinyhop import links.csv --encoding windows-1252

exec {visit}<>"/dev/tcp/127.0.0.1/$port"
printf 'GET /books HTTP/1.1\r\nHost: s.example\r\nConnection: close\r\n\r\n' >&$visit
grep -i '^location: https://xn--bcher-kva.example/' <&$visit

if grep '\.so' /proc/$server/maps | grep -vF "$work/two words/"; then false; fi
kill $server
wait $server
echo "The archive runs on $(grep -oP 'PRETTY_NAME=\K.*' /etc/os-release)"
