// Talks to a tmux server that is running already. None of our commands starts one.
import { runHelper, withToolFolders } from '../../../platform/helper';
import type { ProcessInfo } from '../../../platform/types';

const TIMEOUT_MS = 1000;
/** A server is asked at most this often. */
const FRESH_MS = 4000;
const FIELDS = {
  id: 'session_id',
  name: 'session_name',
  createdAt: 'session_created',
  attached: 'session_attached',
  lastAttached: 'session_last_attached',
  folder: 'session_path',
  pid: 'pane_pid',
  tty: 'pane_tty',
  serverPid: 'pid',
} as const;

export type Pane = Record<keyof typeof FIELDS, string>;

const answers = new Map<string, { at: number; panes: Promise<Pane[]> }>();

/** With -u, since without a UTF-8 locale tmux prints `_` for a tab and for every letter that is not ASCII. */
export const runTmux = (socket: string, ...args: string[]) =>
  runHelper('tmux', ['-u', '-S', socket, ...args], { timeoutMs: TIMEOUT_MS, env: { PATH: withToolFolders() } });

/** None where the server does not answer. */
export function panesOf(socket: string, freshMs = FRESH_MS): Promise<Pane[]> {
  const known = answers.get(socket);
  if (known && performance.now() - known.at < freshMs) return known.panes;
  const format = Object.values(FIELDS).map((name) => `#{${name}}`);
  const panes = runTmux(socket, 'list-panes', '-a', '-F', format.join('\t')).then(
    ({ stdout }) => stdout.split('\n').flatMap(paneOf),
    () => [],
  );
  answers.set(socket, { at: performance.now(), panes });
  return panes;
}

function paneOf(line: string): Pane[] {
  const [names, values] = [Object.keys(FIELDS), line.split('\t')];
  return values.length === names.length
    ? [Object.fromEntries(names.map((name, at) => [name, values[at]])) as Pane]
    : [];
}

export const socketOf = ({ env }: ProcessInfo): string | undefined => env?.TMUX?.replace(/,\d+,-?\d+$/, '');

/** Whether a process's terminal is a pane that nobody is attached to. A window can be in several sessions. */
export async function isUnattended(info: ProcessInfo): Promise<boolean> {
  const panes = await panesOf(socketOf(info) ?? '');
  const own = panes.filter((pane) => pane.tty === `/dev/${info.tty}`);
  return own.length > 0 && own.every(({ attached }) => attached === '0');
}
