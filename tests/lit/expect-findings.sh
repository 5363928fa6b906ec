#!/bin/sh
# Usage: expect-findings.sh PLUGIN TEST PREFIX FILE [COMPILER FLAG...]
# Checks FILE with both front ends. They must agree, and report exactly the findings that the
# test's PREFIX lines expect. The prefix NONE expects silence from a run that checked something.
set -eu
plugin=$1 test=$2 prefix=$3 file=$4
shift 4

status=0
jvm-layout check --verbose "$file" -- "$@" >linter.out 2>linter.err || status=$?
if [ "$status" -gt 1 ]; then
  cat linter.err >&2
  exit 1
fi
# What is skipped for speed must make no difference.
JVM_LAYOUT_TEST_SKIP_NOTHING=1 jvm-layout check --verbose "$file" -- "$@" 2>/dev/null | diff linter.out -
# Nor must the way in which a build's flags and headers spell the same code.
for variant in '-O2 -D_FORTIFY_SOURCE=2' ${ANDROID_JNI_DIRECTORY:+"-I$ANDROID_JNI_DIRECTORY"}; do
  # shellcheck disable=SC2086
  jvm-layout check --verbose "$file" -- $variant "$@" 2>variant.err | diff linter.out - ||
    { cat variant.err >&2; exit 1; }
done

# A test of probes has many that always fail, so only one that asks for those remarks sees them.
if ! grep -q 'remark: this probe' "$test"; then
  without_remarks() { sed -i '/: remark: this probe fails/d; s/; [0-9]* remarks\?$/; no findings/' "$@"; }
else
  without_remarks() { :; }
fi
without_remarks linter.out linter.err
if [ "$prefix" = NONE ]; then
  grep -q ': checked .*; 0 unchecked; no findings' linter.err || { cat linter.out linter.err >&2; exit 1; }
else
  FileCheck "$test" --input-file=linter.out --check-prefix="$prefix" \
    --implicit-check-not='{{^[^ ]*: (error|warning|remark|unchecked): }}'
fi

findings() {
  sed -n "s|^$PWD/||; s/: error: /: warning: /; /^[^ ].*\[jvm-[a-z-]*\]$/p" "$1" | sort
}
clang-tidy --quiet --load="$plugin" --config="{Checks: '-*,jvm-*'}" "$file" -- -w "$@" >tidy.out
without_remarks tidy.out
findings linter.out >linter.findings
findings tidy.out | diff linter.findings -
