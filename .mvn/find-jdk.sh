# shellcheck shell=sh
# Sourced by every script that needs Java: exports JAVA_HOME as a JDK 25, or exits with advice.

is_jdk_25() {
  [ -x "$1/bin/javac" ] && grep -qs '^JAVA_VERSION="25[".]' "$1/release"
}

find_jdk() {
  if is_jdk_25 "${JAVA_HOME:-}"; then
    echo "$JAVA_HOME"
    return
  fi
  on_path=$(readlink -f "$(command -v java)" 2>/dev/null) || on_path=
  for home in "${on_path%/bin/java}" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* "${HOME:-}"/.asdf/installs/java/* \
    "${HOME:-}"/.local/share/mise/installs/java/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home \
    "${HOME:-}"/Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    if is_jdk_25 "$home"; then
      echo "$home"
      return
    fi
  done
  return 1
}

if ! JAVA_HOME=$(find_jdk); then
  cat >&2 <<'ADVICE'
Gannet needs a JDK 25 and found none in JAVA_HOME, on PATH or in the usual folders. Get one:
  Debian, Ubuntu, WSL:  sudo apt install openjdk-25-jdk-headless
  macOS:                brew install openjdk@25
  Without root:         unpack an archive from https://adoptium.net into ~/.jdks
ADVICE
  exit 1
fi
export JAVA_HOME

# Under a locale such as C, Java would mangle file names and arguments that are not ASCII.
if [ "$(uname)" = Linux ] && [ "$(locale charmap 2>/dev/null)" != UTF-8 ]; then
  export LC_ALL=C.UTF-8
fi
