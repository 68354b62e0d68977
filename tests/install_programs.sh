#!/bin/sh
# Installs the programs that the tests drive, where it may. Elsewhere it says what will be skipped.
set -eu

have() {
    for name; do command -v "$name" >/dev/null && return 0; done
    return 1
}

packages=""
services=""
skipped=""
lacks() {
    packages="$packages $1"
    skipped="$skipped
  - $2"
}

if ! have initdb /usr/lib/postgresql/*/bin/initdb; then
    lacks postgresql "PostgreSQL: the database tests on it, and the run as a team"
    services="$services postgresql"
fi
if ! have redis-server valkey-server; then
    lacks redis-server "Redis: the run as a team"
    services="$services redis-server"
fi
have chromium chromium-browser google-chrome || lacks chromium "Chromium: every test in a browser"
have git || lacks git "git: installing from a repository"
fc-list 2>/dev/null | grep -q Liberation || lacks "fontconfig fonts-liberation" "fonts: text in SVG pictures"
[ -n "$packages" ] || exit 0

if [ "$(id -u)" != 0 ] || ! have apt-get; then
    echo "These are missing, and only root with apt can install them. Their tests will be SKIPPED" >&2
    echo "(under CI=true they fail):$skipped" >&2
    echo "On Debian: sudo apt-get install$packages" >&2
    exit 0
fi

# The tests start servers of their own. This file tells Debian's packages not to start theirs.
policy=/usr/sbin/policy-rc.d
if [ ! -e $policy ]; then
    trap 'rm -f $policy' EXIT
    trap 'exit 130' INT TERM HUP
    printf '#!/bin/sh\nexit 101\n' >$policy
    chmod +x $policy
fi
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $packages
if [ -n "$services" ] && [ -d /run/systemd/system ]; then
    systemctl disable --now $services
fi
