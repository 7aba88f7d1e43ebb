# shellcheck shell=sh
# Sourced by the launchers, which set $root: builds a module when its sources changed, and runs it.
: "${root:?}"
. "$root/.mvn/find-jdk.sh"

is_built() {
  [ -f "$jar" ] || return 1
  for sources in "$root"/*/src/main "$root"/*/pom.xml "$root/pom.xml"; do
    case "$module:$sources" in cli:"$root"/benchmarks/*) continue ;; esac
    set -- "$@" "$sources"
  done
  [ -z "$(find "$@" -newer "$jar" | head -n 1)" ]
}

build() {
  # A link to the builder's process id, so that two first commands do not build at once.
  lock="$root/target/build.lock"
  mkdir -p "$root/target"
  [ -w "$root/target" ] || { echo "Cannot build Gannet: $root is read-only." >&2; exit 1; }
  until ln -s $$ "$lock" 2>/dev/null; do
    kill -0 "$(readlink "$lock")" 2>/dev/null || rm -f "$lock"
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

launch() {
  module=$1
  jar="$root/$module/target/gannet-$module.jar"
  shift
  is_built || build
  terminal=false
  [ ! -t 2 ] || terminal=true
  # shellcheck disable=SC2086 # JAVA_OPTS holds several words.
  exec "$JAVA_HOME/bin/java" "@$root/.mvn/runtime.options" -Dgannet.terminal=$terminal \
    "-Dgannet.root=$root" \
    ${JAVA_OPTS:-} -jar "$jar" "$@"
}
