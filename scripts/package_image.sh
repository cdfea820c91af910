#!/usr/bin/env bash
# Usage: package_image.sh BUILD_FOLDER OUTPUT_FOLDER
# Makes the whole root file system of the container image from a finished build: the binary, the
# libraries that it loads, text encodings, time zones and root certificates. It has no shell.
set -euo pipefail
umask 022

binary=$(realpath "$1/tinyhop")
mkdir -p "$2"
archive=$(realpath "$2")/tinyhop-rootfs.tar
source=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
user=65532
# shellcheck source=scripts/runtime_files.sh
. "$source/scripts/runtime_files.sh"

root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
cd "$root"

install -D --strip "$binary" usr/bin/tinyhop
# The loader cannot follow a relative run path without /proc.
"$source/scripts/bundle_runtime.sh" "$root/usr" /usr/lib/tinyhop
install -Dm644 -t etc/tinyhop "$source/deploy/image/tinyhop.toml"
echo "tinyhop:x:$user:$user::/data:/nonexistent" >etc/passwd
echo "tinyhop:x:$user:" >etc/group
install -dm1777 tmp
install -dm700 data

libraries_of "$binary" | xargs cp --parents --dereference -t .
copy_encodings "$binary" ".$(encodings_folder_of "$binary")"
copy_zones usr/share/zoneinfo
copy_roots etc/ssl/certs/ca-certificates.crt
copy_licences "$binary" usr/share

# Where scanners look for the packages' versions.
mkdir -p var/lib/dpkg/status.d
packages_of "$binary" | xargs dpkg-query --status |
  awk -v RS= '{ print > ("var/lib/dpkg/status.d/" $2) }'

plain=(--numeric-owner --sort=name --mtime=@0)
tar -cf "$archive" "${plain[@]}" --owner=0 --group=0 etc lib* tmp usr var
tar -rf "$archive" "${plain[@]}" --owner=$user --group=$user data
gzip --force --no-name "$archive"
