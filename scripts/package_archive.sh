#!/usr/bin/env bash
# Usage: package_archive.sh BUILD_FOLDER OUTPUT_FOLDER
# Makes the archive that runs wherever it is unpacked from a finished build. deploy/archive/tinyhop.sh
# starts the binary on the loader and the libraries that are packed with it.
set -euo pipefail
umask 022

binary=$(realpath "$1/tinyhop")
mkdir -p "$2"
output=$(realpath "$2")
source=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
name=tinyhop-$("$binary" --version | cut -d ' ' -f 2)-linux-$(dpkg --print-architecture)
# shellcheck source=scripts/runtime_files.sh
. "$source/scripts/runtime_files.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/$name"
cd "$work/$name"

install -D --strip "$binary" bin/tinyhop
"$source/scripts/bundle_runtime.sh" "$PWD"
libraries_of "$binary" | xargs install -m644 -t lib/tinyhop
# Only the launcher is for running. Linux names a process after the loader's file.
install -Dm644 bin/tinyhop libexec/tinyhop.bin
rm -r bin
loader=$(patchelf --print-interpreter "$binary")
install "$loader" libexec/tinyhop
rm "lib/tinyhop/${loader##*/}"
# glibc would load the modules that the host's nsswitch.conf names, which are built for another
# glibc. With this it finds none, and keeps to `files` and `dns`, which are part of it.
patchelf --no-default-lib lib/tinyhop/libc.so.6

copy_encodings "$binary" lib/gconv
copy_zones share/zoneinfo
copy_roots share/roots.crt
copy_licences "$binary" share
# shellcheck disable=SC2016 # These are dpkg's variables.
packages_of "$binary" |
  xargs dpkg-query --show --showformat '${Package} ${source:Package} ${source:Version}\n' \
    >share/doc/debian-packages.txt
install "$source/deploy/archive/tinyhop.sh" tinyhop
install -Dm644 -t share/man/man1 "$source/deploy/tinyhop.1"
cp -r "$source"/{CHANGELOG.md,docs} share/doc/tinyhop
cp "$source/LICENSE" .

tar -C "$work" -c --numeric-owner --sort=name --mtime=@0 --owner=0 --group=0 "$name" |
  gzip --no-name >"$output/$name.tar.gz"
