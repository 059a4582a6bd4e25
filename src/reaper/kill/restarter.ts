// Whether a kill would be in vain, since what runs above the process starts it again.
import type { ProcessInfo } from '../../platform/types';
import type { Table } from '../judge/table';
import { SHELL, stemOf } from '../programs/invocation';
import { restartsItsChild } from '../programs/known';

/** The body of a `while` or `until` loop. */
const LOOP = /\b(?:while|until)\b[^]*?\bdo\b([^]*?)\bdone\b/g;
const MAX_SCRIPT = 4000;

/** The parent, above any wrappers, if it is a supervisor, a file watcher or a shell's loop. */
export function restarterOf(table: Table, info: ProcessInfo): ProcessInfo | undefined {
  let child = info;
  for (const parent of table.ancestorsOf(info)) {
    if (restarts(table, parent, child)) return parent;
    if (table.programOf(parent).role !== 'wrapper') return undefined;
    child = parent;
  }
  return undefined;
}

function restarts(table: Table, parent: ProcessInfo, child: ProcessInfo): boolean {
  const { role, invocation } = table.programOf(parent);
  const started = table.programOf(child).invocation;
  if (SHELL.test(stemOf(invocation.executable))) {
    // `until curl :3000; do sleep 1; done; vite` has a loop, but starts vite once.
    const bodies = [...parent.command.slice(0, MAX_SCRIPT).matchAll(LOOP)].map(([, body = '']) => body);
    const words = new Set(bodies.flatMap((body) => body.split(/[\s;&|()'"]+/)).map(stemOf));
    return [started.entry, started.executable].some((file) => file !== '' && words.has(stemOf(file)));
  }
  // In `npx tsc --watch` the flag is only passed on.
  const isPassedOn = role === 'wrapper' && restartsItsChild(started, child.command);
  return !isPassedOn && restartsItsChild(invocation, parent.command);
}
