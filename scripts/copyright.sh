#!/usr/bin/env bash
# Prints tinyhop's licence, then the notices of the libraries that it is built with. Some are only
# headers, so the binary holds their code and no package that it depends on has their notice.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

cat ../LICENSE
cat <<EOF

libstdc++.so.6 and libgcc_s.so.1 in lib/tinyhop are part of GCC, copyright the Free Software
Foundation, Inc. They are under the GNU General Public License, version 3, with the GCC Runtime
Library Exception, version 3.1: <https://www.gnu.org/licenses/gcc-exception-3.1.html>. The licence is
in share/common-licenses/GPL-3, and their source is at <https://gcc.gnu.org/releases.html>.
EOF
# Debian's file for Boost is 2 MB long, and its licence asks for no notice beside a binary.
printf '\nBuilt with Boost, under the Boost Software License 1.0, and with these libraries.\n'
awk '$1 == "build"' packages.txt | grep -o '[^ ]*-dev' | grep -vE '^lib(boost|c6-)' | sort |
  while read -r package; do
    printf '\n======== %s ========\n\n' "$package"
    cat "/usr/share/doc/$package/copyright"
  done
