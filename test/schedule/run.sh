#!/bin/sh
# Runs the *.suite.mjs files, as root on Linux, where they can see neither the machine's processes nor its cron tables,
# cron jobs or user bus. Build first. Arguments go to vitest.
set -eu
cd "$(dirname "$0")/../.."
exec unshare --mount --pid --fork --mount-proc --kill-child tini -- sh -euc '
  mount -t tmpfs private-spool /var/spool/cron
  mkdir -m 1730 /var/spool/cron/crontabs
  chgrp crontab /var/spool/cron/crontabs
  mount -t tmpfs -o mode=755 private-run /run
  mount -t tmpfs -o mode=755 private-jobs /etc/cron.d
  touch /run/no-jobs
  mount --bind /run/no-jobs /etc/crontab
  exec node_modules/.bin/vitest run --config test/schedule/vitest.config.mjs "$@"
' sh "$@"
