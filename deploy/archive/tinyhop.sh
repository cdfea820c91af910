#!/bin/sh
# Runs tinyhop on the libraries beside this file. A symbolic link to it may be anywhere.
set -eu

here=$(readlink -f -- "$0")
here=${here%/*}
case $here in
  *[:\;]*)
    echo "tinyhop: move $here to a path without : or ;, which separate the loader's folders" >&2
    exit 1
    ;;
esac

export GCONV_PATH="$here/lib/gconv"
# The host's settings could name modules that are built for another OpenSSL.
export OPENSSL_CONF="${OPENSSL_CONF:-/dev/null}"

# The host's time zones and roots come first, as they are kept up to date.
if [ -z "${TZDIR:-}" ] && [ ! -f /usr/share/zoneinfo/Europe/Berlin ]; then
  export TZDIR="$here/share/zoneinfo"
fi
for roots in \
  /etc/ssl/certs/ca-certificates.crt \
  /etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem \
  /etc/pki/tls/certs/ca-bundle.crt \
  /etc/ssl/ca-bundle.pem \
  /etc/ssl/cert.pem \
  "$here/share/roots.crt"; do
  if [ -s "$roots" ]; then break; fi
done
export SSL_CERT_FILE="${SSL_CERT_FILE:-$roots}"

exec "$here/libexec/tinyhop" --inhibit-cache --library-path "$here/lib/tinyhop" --argv0 tinyhop \
  "$here/libexec/tinyhop.bin" "$@"
