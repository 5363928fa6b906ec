#!/bin/sh
# Usage: expect-fix.sh [--unsafe] PLUGIN FILE EXPECTED [COMPILER FLAG...]
# Fixes FILE with `clang-tidy --fix`, with the patch from `--diff`, and with `--fix`. Each must give
# the bytes of EXPECTED, which must then pass the check and stay as it is. With --unsafe, they apply
# the suggestions too, and must not give EXPECTED without them.
set -eu
tidy_option=--fix unsafe_option=
if [ "$1" = --unsafe ]; then
  tidy_option=--fix-notes unsafe_option=--unsafe-fixes
  shift
fi
plugin=$1 file=$2 expected=$3
shift 3
cp "$file" original

if [ -n "$unsafe_option" ]; then
  jvm-layout check --fix "$file" -- "$@" | grep -q 'note: suggested fix: '
  not cmp -s "$expected" "$file"
  cp original "$file"
  clang-tidy --quiet --load="$plugin" --config="{Checks: '-*,jvm-*'}" --fix "$file" -- -w "$@" >tidy.out
  not cmp -s "$expected" "$file"
  cp original "$file"
fi

clang-tidy --quiet --load="$plugin" --config="{Checks: '-*,jvm-*'}" $tidy_option "$file" -- -w "$@" >tidy.out
diff -u "$expected" "$file"
cp original "$file"

jvm-layout check --diff $unsafe_option "$file" -- "$@" >fix.patch || [ $? = 1 ]
cmp original "$file"
git init --quiet .
git apply --whitespace=nowarn fix.patch
diff -u "$expected" "$file"
cp original "$file"

jvm-layout check --fix $unsafe_option "$file" -- "$@"
diff -u "$expected" "$file"
jvm-layout check --fix $unsafe_option "$file" -- "$@" 2>&1 | grep -q 'fixed 0 files'
