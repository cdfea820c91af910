#!/usr/bin/env bash
# Usage: package_deb.sh BUILD_FOLDER OUTPUT_FOLDER
# Makes the Debian package from a finished build.
set -euo pipefail
umask 022

build=$(realpath "$1")
mkdir -p "$2"
output=$(realpath "$2")
source=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
version=$("$build/tinyhop" --version | cut -d ' ' -f 2)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$source/deploy/debian" .
root=debian/tmp
documents=$root/usr/share/doc/tinyhop

DESTDIR=$root cmake --install "$build" --prefix /usr --strip >/dev/null
"$source/scripts/bundle_runtime.sh" "$root/usr"
gzip -9n "$root/usr/share/man/man1/tinyhop.1"
install -Dm644 -t "$root/etc/tinyhop" debian/tinyhop.toml
install -Dm644 -t "$root/lib/systemd/system" debian/tinyhop.service
mkdir -p "$documents"
cp -r "$source"/{CHANGELOG.md,docs,deploy/{monitoring,nginx,nginx.conf,postgresql,redis.conf}} "$documents"
"$source/scripts/copyright.sh" >"$documents/copyright"
install -Dm755 -t "$root/DEBIAN" debian/{postinst,prerm,postrm}
echo /etc/tinyhop/tinyhop.toml >"$root/DEBIAN/conffiles"

# dpkg's tools take the version from a changelog.
printf 'tinyhop (%s) stable; urgency=low\n\n  * Built from source.\n\n -- tinyhop <>  %s\n' \
  "$version" "$(date -R)" >debian/changelog
# They would otherwise ask gcc, which may be absent or not Debian's.
DEB_HOST_ARCH=$(dpkg --print-architecture)
export DEB_HOST_ARCH
dpkg-shlibdeps --warnings=0 "$root/usr/bin/tinyhop" "$root"/usr/lib/tinyhop/*
dpkg-gencontrol
dpkg-deb --root-owner-group --build "$root" "$output" >&2
