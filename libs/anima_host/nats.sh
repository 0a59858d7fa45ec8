#!/bin/sh
# sh nats.sh nats-server ARGUMENTS
#
# After one write has failed, as on a full disk, NATS takes no more for that stream until it is started again.
# So this stops it when it says so, and whatever supervises it does the rest.
set -e
pipe=$(mktemp -d)/output
mkfifo "$pipe"
(
  set +e
  while IFS= read -r line; do
    printf '%s\n' "$line"
    case $line in *"no space left on device"* | *"ritical write error"* | *"out of resources"*) kill $$ ;; esac
  done
) <"$pipe" &
exec >"$pipe" 2>&1
rm -r "${pipe%/*}"
exec "$@"
