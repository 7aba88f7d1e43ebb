#!/bin/sh
# Runs the pinned Maven on a JDK 25, downloading Maven on first use. MVNW_REPOURL names a mirror.
set -eu
root=$(dirname "$(readlink -f "$0")")
. "$root/.mvn/find-jdk.sh"

version=3.9.16
sha256=80ffca22aed9e8b9713a232f3394fd81d7f20322df75efdb2b047dbd3e3a23bb
dists="${MAVEN_USER_HOME:-$HOME/.m2}/wrapper/dists"
maven="$dists/apache-maven-$version"

if [ ! -x "$maven/bin/mvn" ]; then
  url="${MVNW_REPOURL:-https://repo.maven.apache.org/maven2}/org/apache/maven/apache-maven/$version/apache-maven-$version-bin.tar.gz"
  mkdir -p "$dists"
  work=$(mktemp -d "$dists/download.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  if command -v curl >/dev/null; then
    curl -fsSL --retry 3 -o "$work/maven.tar.gz" "$url"
  else
    wget -q -O "$work/maven.tar.gz" "$url"
  fi || { echo "Could not download $url with curl or wget." >&2; exit 1; }
  actual=$(sha256sum "$work/maven.tar.gz" 2>/dev/null || shasum -a 256 "$work/maven.tar.gz")
  if [ "${actual%% *}" != "$sha256" ]; then
    echo "$url does not have the expected checksum; try again or set MVNW_REPOURL." >&2
    exit 1
  fi
  tar -xzf "$work/maven.tar.gz" -C "$work"
  [ -d "$maven" ] || mv "$work/apache-maven-$version" "$maven"
  rm -rf "$work"
fi
exec "$maven/bin/mvn" "$@"
