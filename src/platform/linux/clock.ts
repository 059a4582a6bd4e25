import fs from 'node:fs';

let clock: string | undefined;

/** Start ticks mean something only within one boot, and PIDs only within one namespace. */
export function readClock(): string {
  if (clock === undefined) {
    const boot = fs.readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').replace(/[^\da-f]/g, '');
    clock = `${boot.slice(0, 12)}n${fs.readlinkSync('/proc/self/ns/pid').replace(/\D/g, '')}`;
  }
  return clock;
}
