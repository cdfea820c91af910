#!/usr/bin/env bash
# Usage: install_packages.sh GROUP...
# Installs the missing packages of those groups in packages.txt. Tests and benchmarks run servers of
# their own, so a service that comes with a new package is neither started nor enabled.
# What cannot be installed is named, and is no error: the build finds libraries wherever they are.
set -euo pipefail
export LC_ALL=C

policy=/usr/sbin/policy-rc.d

# A need is a package, or several with | between them.
needs_of() {
  local group needs
  while read -r group needs; do
    if [[ -n $group && " $* " == *" $group "* ]]; then tr -s ' ' '\n' <<<"$needs"; fi
  done <"$(dirname "${BASH_SOURCE[0]}")/packages.txt" | sort -u
}

# first_among NEED LINES prints the first of the need's packages that is one of the lines.
first_among() {
  local package
  for package in ${1//|/ }; do
    if [[ $'\n'$2$'\n' == *$'\n'$package$'\n'* ]]; then
      echo "$package"
      return
    fi
  done
  return 1
}

# Those of the needs' packages that apt can install.
offered_packages() {
  tr '|' ' ' <<<"$*" | xargs apt-cache policy |
    awk '/^[^ ]+:$/ { name = substr($1, 1, length($1) - 1) }
         $1 == "Candidate:" && $2 != "(none)" { print name }'
}

ask_for() {
  echo "$1 Going on, in case you have installed these, or their equivalents, yourself:"
  printf '  %s\n' "${@:2}" | sed 's/|/ or /g'
} >&2

installed_packages() {
  dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' |
    awk '$1 == "installed" { print $2 }' | sort -u
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Debian's packages ask this program before they start a service, and 101 means no.
forbid_service_starts() {
  if [[ -e $policy ]]; then return; fi
  trap 'as_root rm -f "$policy"' EXIT
  printf '#!/bin/sh\nexit 101\n' | as_root tee "$policy" >/dev/null
  as_root chmod 755 "$policy"
}

disable_services_of() {
  local service
  for service in $(dpkg-query --listfiles "$@" | sed -n 's|^/etc/init.d/||p'); do
    as_root update-rc.d "$service" disable
  done
}

mapfile -t needs < <(needs_of "$@")
if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
  ask_for "This system has no apt to install Debian's packages." "${needs[@]}"
  exit 0
fi

before=$(installed_packages)
unmet=()
for need in "${needs[@]}"; do
  first_among "$need" "$before" >/dev/null || unmet+=("$need")
done
if ((${#unmet[@]} == 0)); then exit 0; fi

if ((EUID != 0)) && ! command -v sudo >/dev/null; then
  ask_for "Installing packages takes root or sudo." "${unmet[@]}"
  exit 0
fi

as_root apt-get update -qq >&2
offered=$(offered_packages "${unmet[@]}")
chosen=() unknown=()
for need in "${unmet[@]}"; do
  if package=$(first_among "$need" "$offered"); then chosen+=("$package"); else unknown+=("$need"); fi
done

if ((${#chosen[@]} > 0)); then
  echo "Installing missing packages: ${chosen[*]}" >&2
  forbid_service_starts
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends --no-remove "${chosen[@]}" >&2
  mapfile -t added < <(comm -23 <(installed_packages) - <<<"$before")
  disable_services_of "${added[@]}"
fi
if ((${#unknown[@]} > 0)); then ask_for "This system's apt lacks some packages." "${unknown[@]}"; fi
