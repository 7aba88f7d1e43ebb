# shellcheck shell=sh
# Sourced by the launchers, which set $root: builds a module when its sources changed, and runs it.
: "${root:?}"
. "$root/.mvn/find-jdk.sh"

# A link to the builder's process id, so that two first commands do not build at once.
lock="$root/target/build.lock"

is_built() {
  [ -f "$jar" ] || return 1
  for sources in "$root"/*/src/main "$root"/*/pom.xml "$root/pom.xml" "$root"/.mvn/*.config; do
    case "$module:$sources" in cli:"$root"/benchmarks/*) continue ;; esac
    set -- "$@" "$sources"
  done
  [ -z "$(find "$@" -newer "$jar" | head -n 1)" ]
}

build() {
  mkdir -p "$root/target"
  [ -w "$root/target" ] || { echo "Cannot build Gannet: $root is read-only." >&2; exit 1; }
  until ln -s $$ "$lock" 2>/dev/null; do
    holder=$(readlink "$lock") || holder=$$
    kill -0 "$holder" 2>/dev/null || [ "$(readlink "$lock")" != "$holder" ] || rm -f "$lock"
    sleep 1
  done
  status=0
  if ! is_built; then
    echo "Building Gannet (once for each change of its sources)..." >&2
    (cd "$root" && ./mvnw -B -q -Dquick -pl "$module" -am package) </dev/null >&2 || status=$?
  fi
  rm -f "$lock"
  [ "$status" = 0 ] || exit "$status"
}

# For a command that ends before the optimising compiler could pay for itself. Most of its time is
# loading classes, so they are archived once for each build.
start_quickly() {
  archive="${jar%.jar}.jsa"
  tuning="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
  if [ -w "${jar%/*}" ] && [ -z "$(find "$archive" -newer "$jar" 2>/dev/null)" ]; then
    # shellcheck disable=SC2086 # Several words.
    "$JAVA_HOME/bin/java" "@$root/.mvn/runtime.options" $tuning "-XX:ArchiveClassesAtExit=$archive.$$" \
      -jar "$jar" search --help >/dev/null 2>&1 || true
    mv "$archive.$$" "$archive" 2>/dev/null || true
  fi
}

# For a server, whose slowest searches are those that meet a collection or a compilation.
respond_steadily() {
  # What outlives two collections belongs to a merge, and would only be copied again and again.
  tuning="$tuning -XX:InitialTenuringThreshold=2 -XX:MaxTenuringThreshold=2"
  # Loading classes and compiling would otherwise set off full collections.
  compiling="-XX:MetaspaceSize=128m -XX:SweeperThreshold=50"
  # Less inlining: as quick once compiled, and compiled much sooner.
  compiling="$compiling -XX:InlineSmallCode=1000 -XX:FreqInlineSize=150"
}

launch() {
  module=$1
  jar="$root/$module/target/gannet-$module.jar"
  shift
  if [ -L "$lock" ] || ! is_built; then build; fi
  terminal=false
  [ ! -t 2 ] || terminal=true
  # The heap holds little that lives long, so the collector with the cheapest barriers wins.
  tuning="-XX:+UseParallelGC"
  compiling=
  archive=
  case "$module:${1:-}" in
    cli:search | cli:token | cli:-* | cli:) start_quickly ;;
    cli:serve) respond_steadily ;;
  esac
  case "${JAVA_OPTS:-}" in *-XX:+Use*GC*) tuning= ;; esac
  # shellcheck disable=SC2086 # These hold several words.
  exec "$JAVA_HOME/bin/java" "@$root/.mvn/runtime.options" -Dgannet.terminal=$terminal \
    "-Dgannet.root=$root" ${archive:+"-XX:SharedArchiveFile=$archive"} $tuning $compiling \
    ${JAVA_OPTS:-} -jar "$jar" "$@"
}
