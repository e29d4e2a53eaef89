# shellcheck shell=bash
# What utils/run, utils/test and .ci/run share. Everything here talks on standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Prints the packages of the given groups.
packages() {
  awk -v groups=" $* " 'NF == 2 && index(groups, " " $1 " ") { print $2 }' "$root/utils/packages.txt"
}

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

# On Debian 12, installs the missing packages of the given groups.
install_packages() {
  is_debian_12 || return 0
  local installed missing as_root=()
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
  mapfile -t missing < <(packages "$@" | grep -vxF "$installed")
  ((${#missing[@]})) || return 0
  echo "spirnir: installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# Configures build/ unless that is done. Other systems learn what they need if this fails.
configure() {
  [[ -e $root/build/build.ninja ]] && return
  echo "spirnir: configuring $root/build" >&2
  cmake -S "$root" --preset release --log-level=WARNING >&2 && return
  is_debian_12 || echo "spirnir: install your system's equivalents of these Debian 12 packages:" \
    "$(packages build test | xargs)" >&2
  return 1
}

# Brings the given targets of build/ up to date, silently if they are.
build() {
  cmake --build "$root/build" --target "$@" |
    sed -u -e '/Re-checking globbed directories/d' -e '/^ninja: no work to do/d' >&2
}
