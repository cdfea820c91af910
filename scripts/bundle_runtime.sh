#!/usr/bin/env bash
# Usage: bundle_runtime.sh PREFIX [RUN_PATH]
# Copies the compiler's libraries that PREFIX/bin/tinyhop loads to PREFIX/lib/tinyhop, and has it
# load them from there, as Debian's are too old. Linking them statically would put two C++ runtimes
# in the process, since Debian's C++ libraries load one as well.
set -euo pipefail

binary=$1/bin/tinyhop
loaded=$(ldd "$binary")
for name in libstdc++.so.6 libgcc_s.so.1; do
  library=$(sed -n "s/^\t$name => \(.*\) (0x.*/\1/p" <<<"$loaded")
  copy=$1/lib/tinyhop/$name
  if [[ ! $library -ef $copy ]]; then install -Dm644 --strip "$library" "$copy"; fi
done
# This also takes out the run path that the compiler may have given it.
patchelf --set-rpath "${2:-\$ORIGIN/../lib/tinyhop}" "$binary"
