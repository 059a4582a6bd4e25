#!/bin/sh
# Stands in for netstat.exe, whose Wine version has no -o: this machine's sockets as a German Windows prints them.
[ "$*" = -ano ] || exit 1
printf '\r\nAktive Verbindungen\r\n\r\n  Proto  Lokale Adresse         Remoteadresse          Status           PID\r\n'
printf '  TCP    0.0.0.0:135            0.0.0.0:0              ABH\231REN         999999\r\n'
ss -Htanp | sed -nE 's/^(\S+) +\S+ +\S+ +(\S+) +(\S+) +.*pid=([0-9]+).*/  TCP    \2    \3    \1    \4\r/; s/:\* /:0 /; /^  TCP/p'
