# shellcheck shell=bash
# What a binary needs of this system, for the packages that carry all of it.

# libraries_of BINARY prints their paths, with the loader's. The compiler's are left to
# bundle_runtime.sh.
libraries_of() {
  ldd "$1" | grep -vE '^\s*lib(stdc\+\+|gcc_s)\.' | grep -o '/[^ ]*'
}

# encodings_folder_of BINARY prints where its iconv looks for modules.
encodings_folder_of() {
  echo "$(dirname "$(realpath "$(libraries_of "$1" | grep '/libc\.so')")")/gconv"
}

# copy_encodings BINARY FOLDER copies iconv's modules for those that the Import screen offers.
copy_encodings() {
  local from
  from=$(encodings_folder_of "$1")
  mkdir -p "$2"
  cp --recursive "$from"/gconv-modules* \
    "$from"/{UTF-16,CP125?,CP932,GBK,BIG5,UHC,libKSC,MACINTOSH,ISO8859-1,ISO8859-15}.so "$2"
}

# copy_zones FOLDER
copy_zones() {
  mkdir -p "$1"
  tar -C /usr/share/zoneinfo -c --exclude={posix,right,localtime} . | tar -C "$1" -x
}

# copy_roots FILE takes Mozilla's, as the system's file also has any that its owner has added.
copy_roots() {
  mkdir -p "$(dirname "$1")"
  awk 1 /usr/share/ca-certificates/mozilla/*.crt >"$1"
}

# packages_of BINARY prints Debian's packages that all these files come from.
packages_of() {
  libraries_of "$1" | sed -E 's|^(/usr)?/lib|*|' | xargs dpkg-query --search |
    grep -v '^diversion ' | cut -d : -f 1 | sort -u
  printf '%s\n' ca-certificates tzdata
}

# copy_licences BINARY FOLDER fills FOLDER/doc and FOLDER/common-licenses, as in /usr/share.
copy_licences() {
  local packages package
  packages=$(packages_of "$1")
  mkdir -p "$2/doc/tinyhop"
  "$(dirname "${BASH_SOURCE[0]}")/copyright.sh" >"$2/doc/tinyhop/copyright"
  for package in $packages; do
    install -Dm644 -t "$2/doc/$package" "/usr/share/doc/$package/copyright"
  done
  cp --recursive /usr/share/common-licenses "$2"
}
