#!/usr/bin/env bash
# Usage: in_debian.sh SUITE FOLDER COMMAND...
# Runs a command in a copy of this checkout, on a minimal Debian, such as trixie, that is kept in
# FOLDER. It needs root. Mounts and processes have their own namespaces, and end with the command.
# The system is lent the host's micromamba, with which ./dev gets its toolchain there.
set -euo pipefail
export LC_ALL=C

source=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
suite=$1
root=$(realpath --canonicalize-missing "$2")
# What packages.txt has named on this system. The file also marks the folder as this script's.
named=$root/tinyhop-packages
certificates=/etc/host-certificates.crt

if ! micromamba=$(command -v "${MAMBA_EXE:-micromamba}"); then
  echo "Put micromamba on the PATH: the compiler of Debian $suite is too old for tinyhop." >&2
  exit 1
fi

# Where this host's apt gets Debian. On another system it is nothing, and debootstrap chooses.
mirror() {
  apt-get update -qq >&2
  # shellcheck disable=SC2016 # These are apt's variables.
  apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p
}

named_now() {
  sed 's/#.*//' "$source/scripts/packages.txt" | tr -s ' ' '\n' | sort -u
}

# A package that has left the list must leave the system too, or it would hide that it is needed.
bootstrap() {
  if [[ -f $named && -n $(named_now | comm -13 - "$named") ]]; then rm -rf "$root"; fi
  if [[ ! -f $named ]]; then
    local mirror
    mirror=$(mirror)
    if [[ -e $root ]]; then
      echo "$root exists, and this script did not make it" >&2
      exit 1
    fi
    echo "Making a Debian $suite in $root" >&2
    rm -rf "$root.new"
    mkdir -p "$root.new"
    unshare --mount debootstrap --variant=minbase "$suite" "$root.new" ${mirror:+"$mirror"} >/dev/null
    mv "$root.new" "$root"
  fi
  named_now >"$named"
}

# So that apt, npm and micromamba reach their registries as they do on the host.
copy_network_settings() {
  cp --dereference /etc/resolv.conf /etc/hosts "$root/etc"
  cp "${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}" "$root$certificates"
  apt-config dump | sed -nE '/^Acquire::(https?::Proxy|Check-)/p' >"$root/etc/apt/apt.conf.d/99host"
  if [[ -d /usr/local/share/ca-certificates ]]; then
    cp -r --dereference /usr/local/share/ca-certificates "$root/usr/local/share"
  fi
}

# Not chroot, inside which Linux refuses the user namespace that the test of the image makes.
enter() {
  mount --bind "$1" "$1"
  cd "$1"
  mount -t proc proc proc
  mount --rbind /dev dev
  mount --rbind /sys sys
  pivot_root . mnt
  umount --lazy mnt
  cd /source
  "${@:2}"
  exit # Keeps this shell as process 1, which reaps orphans.
}

# Checkouts share the system, so they take turns.
mkdir -p "$(dirname "$root")"
exec {lock}>"$root.lock"
flock "$lock"

bootstrap </dev/null # The input is the command's.
copy_network_settings
install "$micromamba" "$root/usr/local/bin/micromamba"
# Compared by content, so that exactly the changed files look new to the build that is kept there.
rsync --recursive --links --perms --checksum --delete --exclude={.git,/build,node_modules} \
  "$source/" "$root/source"

variables='(https?|no)_proxy|npm_config_registry|CMAKE_BUILD_PARALLEL_LEVEL|TEST_SEED'
mapfile -t passed < <(env | grep -iE "^($variables)=")
exec unshare --mount --pid --fork --kill-child \
  env -i HOME=/root LANG=C.UTF-8 PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "${passed[@]}" \
  MAMBA_SSL_VERIFY=$certificates NODE_EXTRA_CA_CERTS=$certificates \
  bash -euc "$(declare -f enter); enter \"\$@\"" enter "$root" "${@:3}"
