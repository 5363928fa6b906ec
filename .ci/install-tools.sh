# shellcheck shell=bash
# Sourced by .ci/run. Installs what this machine's Debian lacks: from conda-forge, with micromamba,
# and from Debian's other suites and architectures.

tools=${XDG_CACHE_HOME:-$HOME/.cache}
export JVM_LAYOUT_JDKS=$tools/jvm-layout-jdks

# Usage: conda_install DIRECTORY PROGRAM PACKAGE [OPTION...]
conda_install() {
  if [[ ! -x $1/bin/$2 ]]; then
    rm -rf "$1"
    micromamba create --quiet --yes --prefix "$1" --channel conda-forge "${@:3}"
  fi
}

# Usage: debian_install SUITE ARCHITECTURE RELEASE [PACKAGE...]
# The unstable suite drops old releases. That is no fault of a change, so the tests only say so.
debian_install() {
  local directory=$JVM_LAYOUT_JDKS/$3-$2 status=0
  if [[ ! -e $directory/home || ! -e "$directory/with ${*:4}" ]]; then
    rm -rf "$directory"
    .ci/unpack-debian-jdk "${@:1:3}" "$directory" "${@:4}" || status=$?
  fi
  if ((status == 3)); then
    mkdir -p "$directory"
    touch "$directory/gone"
  elif ((status != 0)); then
    echo "Could not unpack Debian's JRE $3 for $2; no layout has been compared yet" >&2
    return "$status"
  else
    touch "$directory/with ${*:4}"
  fi
}

for release in 8 11 21 22 23 24 25; do
  conda_install "$JVM_LAYOUT_JDKS/$release" java "openjdk=$release"
done
debian_install sid amd64 26
debian_install sid amd64 27 openjdk-27-jre-zero libffi8
debian_install bookworm i386 17 libjna-jni libffi8
conda_install "$tools/jvm-layout-actionlint" actionlint actionlint
# It runs on any of the JDKs above.
conda_install "$tools/jvm-layout-kotlin" kotlinc kotlin=2 --no-deps
PATH=$PATH:$tools/jvm-layout-actionlint/bin:$tools/jvm-layout-kotlin/libexec/kotlin/bin
