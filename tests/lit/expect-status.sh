#!/bin/sh
# Usage: expect-status.sh STATUS COMMAND...
# Runs the command with its two outputs joined, and fails unless it exits with exactly STATUS.
expected=$1
shift
"$@" 2>&1
actual=$?
if [ "$actual" -ne "$expected" ]; then
  echo "exit status $actual, expected $expected" >&2
  exit 1
fi
