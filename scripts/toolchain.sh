#!/usr/bin/env bash
# Usage: PATH=$(toolchain.sh TOOL...), where a tool is gcc, cmake or node
# Prints a PATH on which those tools are new enough. One that is not comes from conda-forge, by way
# of micromamba, and is kept in the cache folder.
set -euo pipefail

declare -A names=([gcc]=GCC [cmake]=CMake [node]=Node.js)
declare -A releases=([gcc]=16 [cmake]=4.4 [node]=26)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/tinyhop

# `c++` is the compiler that CMake takes, unless CXX names another.
version_of() {
  case $1 in
    gcc) ${CXX:-c++} -dumpfullversion ;;
    *) "$1" --version ;;
  esac 2>/dev/null | grep -oE '[0-9]+(\.[0-9]+)+' | sed -n 1p
}

new_enough() {
  printf '%s\n' "${releases[$1]}" "$(version_of "$1")" | sort --version-sort --check=quiet
}

prefix_of() { echo "$cache/$1-${releases[$1]}"; }

# create PREFIX ARG...
create() {
  rm -rf "$1"
  micromamba create --yes --quiet --root-prefix "$cache/micromamba" --prefix "$@" \
    --override-channels --channel conda-forge >&2
  mkdir "$1/programs.new"
}

# conda-forge's GCC gives what it links a run path to its own lib folder. Its dependencies are left
# out, or their zlib would stand in for the system's there.
install_gcc() {
  local release=${releases[gcc]} machine platform program
  machine=$(uname -m)
  platform=linux-${machine#x86_}
  create "$1" --no-deps {binutils,ld}"_impl_$platform" lib{gcc,stdcxx,sanitizer}"=$release" \
    {{gcc,gxx}_impl,lib{gcc,stdcxx}-devel}"_$platform=$release"
  local stem=$1/bin/$machine-conda-linux-gnu
  for program in c++ g++; do
    # The headers and libraries are the system's. Debian 13's mold cannot read the linker script
    # with which GCC adds libatomic.
    printf '#!/usr/bin/env bash\nexec %q --sysroot=/ -fno-link-libatomic "$@"\n' "$stem-g++" \
      >"$1/programs.new/$program"
    chmod +x "$1/programs.new/$program"
  done
  # Link-time optimisation needs these.
  for program in gcc-ar gcc-ranlib; do ln -s "$stem-$program" "$1/programs.new/$program"; done
}

install_cmake() {
  create "$1" "cmake=${releases[cmake]}"
  ln -s "$1"/bin/{cmake,ctest} "$1/programs.new"
}

install_node() {
  create "$1" "nodejs=${releases[node]}"
  ln -s "$1"/bin/{node,npm,npx} "$1/programs.new"
}

# Only `programs` goes on the PATH, as `bin` also has the likes of openssl. It appears last, so an
# install that was cut short starts again. Checkouts share the cache, so they take turns.
install() {
  local prefix lock
  prefix=$(prefix_of "$1")
  mkdir -p "$cache"
  exec {lock}>"$prefix.lock"
  flock "$lock"
  if [[ ! -d $prefix/programs ]]; then
    echo "Installing ${names[$1]} ${releases[$1]} from conda-forge in $prefix" >&2
    "install_$1" "$prefix"
    mv "$prefix/programs.new" "$prefix/programs"
  fi
  exec {lock}>&-
}

absent=() refused=false
for tool in "$@"; do
  if new_enough "$tool"; then continue; fi
  need="tinyhop needs ${names[$tool]} ${releases[$tool]} or later"
  if [[ $tool == gcc && -n ${CXX:-} ]]; then
    echo "$need, and CXX names $CXX. Change or unset it." >&2
    exit 1
  fi
  if [[ ! -d $(prefix_of "$tool")/programs ]]; then
    absent+=("$tool")
    if ! command -v micromamba >/dev/null; then
      found=$(version_of "$tool") || found=none
      echo "$need, and the PATH has $found." >&2
      refused=true
    fi
  fi
  PATH=$(prefix_of "$tool")/programs:$PATH
done
if $refused; then
  echo "Either put a release that is new enough on the PATH, or put micromamba there, with which" \
    "./dev installs one from conda-forge in $cache." >&2
  exit 1
fi

for tool in "${absent[@]}"; do install "$tool"; done
echo "$PATH"
