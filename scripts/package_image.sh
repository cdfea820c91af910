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

root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
cd "$root"

install -D --strip "$binary" usr/bin/tinyhop
# The loader cannot follow a relative run path without /proc.
"$source/scripts/bundle_runtime.sh" "$root/usr" /usr/lib/tinyhop
install -Dm644 -t etc/tinyhop "$source/deploy/image/tinyhop.toml"
mkdir -p usr/share/doc/tinyhop
"$source/scripts/copyright.sh" >usr/share/doc/tinyhop/copyright
echo "tinyhop:x:$user:$user::/data:/nonexistent" >etc/passwd
echo "tinyhop:x:$user:" >etc/group
install -dm1777 tmp
install -dm700 data

mapfile -t libraries < <(ldd "$binary" | grep -vF "$(ls usr/lib/tinyhop)" | grep -o '/[^ ]*')
cp --parents --dereference "${libraries[@]}" /etc/ssl/certs/ca-certificates.crt \
  /usr/share/common-licenses/GPL-3 .
tar -C / -c --exclude={posix,right,localtime} usr/share/zoneinfo | tar -x
# iconv loads a module for each encoding. These are the ones that the Import screen offers.
gconv=$(dirname "$(realpath "$(ldd "$binary" | grep -o '/[^ ]*/libc\.so[^ ]*')")")/gconv
cp --parents --recursive "$gconv"/gconv-modules* \
  "$gconv"/{UTF-16,CP125?,CP932,GBK,BIG5,UHC,libKSC,MACINTOSH,ISO8859-1,ISO8859-15}.so .

# For each package that a file came from: its licence, and its version where scanners look for it.
mkdir -p var/lib/dpkg/status.d
mapfile -t packages < <(dpkg-query --search "${libraries[@]/#\/lib/*}" |
  grep -v '^diversion ' | cut -d : -f 1 | sort -u)
packages+=(ca-certificates tzdata)
dpkg-query --status "${packages[@]}" | awk -v RS= '{ print > ("var/lib/dpkg/status.d/" $2) }'
for package in "${packages[@]}"; do
  cp --parents "/usr/share/doc/$package/copyright" .
done

plain=(--numeric-owner --sort=name --mtime=@0)
tar -cf "$archive" "${plain[@]}" --owner=0 --group=0 etc lib* tmp usr var
tar -rf "$archive" "${plain[@]}" --owner=$user --group=$user data
gzip --force --no-name "$archive"
