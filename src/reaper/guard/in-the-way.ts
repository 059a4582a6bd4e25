// Tells a model who holds the port or browser profile on which its call has failed, before it reaches for `kill`.
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import type { ProcessInfo } from '../../platform/types';
import type { Context } from '../context';
import { examine } from '../examine';
import { inspectHeld } from '../held';
import type { Judged } from '../held/types';
import type { Table } from '../judge/table';
import { findListening } from '../ports';
import { optionValue } from '../programs/options';
import { portsOf } from '../totals';
import { killCommandFor } from './index';
import { mention, ownersIn, quoted, type Caller } from './owners';
import { PORT_SIGNS, PROFILE_SIGNS } from './signs';

const MAX_PORT = 65_535;
const PORTS_TO_TRY = 50;
const NUMBER = /(?<![\w.])(?<![a-z]:\d+:|\.[cm]?[jt]s:|Errno |error )\d{2,5}(?![\w]|\.\d)/g;
const ABSOLUTE_PATH = /(?:[a-z]:)?[\\/][^\s'",]+/gi;

export interface Failure {
  command?: string;
  output: string;
}

/** One line, or undefined where nothing that we can see is in the way. */
export async function whoIsInTheWay(
  context: Context,
  { command = '', output }: Failure,
  caller: Caller,
): Promise<string | undefined> {
  const linesWith = (signs: readonly string[]): string[] =>
    output
      .split('\n')
      .filter((line) => signs.some((sign) => line.includes(sign)))
      .map((line) => line.slice(0, 2000));
  const [ofPorts, ofProfiles] = [linesWith(PORT_SIGNS).slice(0, 5), linesWith(PROFILE_SIGNS).slice(0, 5)];
  if (ofPorts.length + ofProfiles.length === 0) return undefined;
  const examination = await examine(context);
  const { facts } = examination;
  const ownerOf = ownersIn(examination, caller);
  function describeHolder(info: ProcessInfo): string {
    const { whose, text } = ownerOf(info);
    const command = killCommandFor(facts.table, [info.pid]);
    const advice = { own: `Use it, or end it with: ${command}`, orphan: `You may end it with: ${command}` }[
      whose as string
    ];
    return `${mention(facts, info)}, which is ${text}. ${advice ?? 'Leave it running'}.`;
  }

  const browser = holderOfProfile(facts.table, [...ofProfiles, command]);
  if (browser && ofProfiles.length > 0) {
    await context.platform.inspectUsage([browser]);
    return `That browser profile is held by ${describeHolder(browser)} Another profile folder avoids it.`;
  }
  if (ofPorts.length === 0) return undefined;
  const listening = await findListening(context, facts.table);
  const containers = await inspectHeld(context, examination, { kinds: ['container'] });
  const used = new Set([
    ...listening.flatMap(({ listens }) => portsOf(listens)),
    ...containers.flatMap(({ held }) => held.ports),
  ]);
  // Python's error names no port, and then the command or the rest of the output may.
  const port = [ofPorts.join(), command, output.slice(-4000)]
    .map((text) =>
      text
        .match(NUMBER)
        ?.map(Number)
        .find((number) => used.has(number)),
    )
    .find(Boolean);
  const holder = listening.find(({ listens }) => listens?.includes(port ?? NaN));
  const publisher = containers.find(({ held }) => held.ports.includes(port ?? NaN));
  await context.platform.inspectUsage(holder ? [holder] : []);
  const holding = publisher ? describeContainer(publisher, port, caller) : holder && describeHolder(holder);
  if (port === undefined || holding === undefined) return undefined;
  const free = await freePortAfter(port, used);
  return `Port ${port} is held by ${holding}${free === undefined ? '' : ` Port ${free} is free.`}`;
}

function describeContainer({ view, session }: Judged, port = NaN, caller: Caller): string {
  const { id = '', name = '' } = view.containers?.find(({ ports }) => ports.includes(port)) ?? {};
  const [container, command] = [`the container ${quoted(name)}`, `docker stop ${id.slice(0, 12)}`];
  if (view.standing === 'review' || view.standing === 'zombie') {
    return `${container}, which is an orphan. You may end it with: ${command}.`;
  }
  const isOwn = view.standing === 'running' && session?.ids.includes(caller.id) === true;
  return isOwn
    ? `${container}, which is your own. Use it, or end it with: ${command}.`
    : `${container}, which is not yours. Leave it running.`;
}

/** Chromium's lock is a link to HOST-PID. Windows has none, and there its command line names the profile. */
function holderOfProfile(table: Table, texts: readonly string[]): ProcessInfo | undefined {
  const folders = texts
    .flatMap((text) => text.match(ABSOLUTE_PATH) ?? [])
    .slice(0, 20)
    .map((file) => file.replace(/[\\/]SingletonLock.*|[.:]$/, ''));
  const isBrowserOf = (info: ProcessInfo, folder: string): boolean =>
    !info.command.includes('--type=') &&
    optionValue(table.programOf(info).invocation.args, /^--user-data-dir$/) === folder;
  return folders
    .map((folder) => table.get(lockedBy(folder)) ?? table.own((info) => isBrowserOf(info, folder))[0])
    .find(Boolean);
}

function lockedBy(folder: string): number {
  try {
    return Number(/-(\d+)$/.exec(fs.readlinkSync(path.join(folder, 'SingletonLock')))?.[1]);
  } catch {
    return NaN;
  }
}

/** Other users' listeners are out of sight, so each candidate is tried, on the loopback address alone. */
async function freePortAfter(taken: number, used: ReadonlySet<number>): Promise<number | undefined> {
  for (
    let port = Math.max(taken, 1023) + 1;
    port <= Math.min(MAX_PORT, Math.max(taken, 1023) + PORTS_TO_TRY);
    port += 1
  ) {
    if (!used.has(port) && (await canListenOn(port))) return port;
  }
  return undefined;
}

const canListenOn = (port: number): Promise<boolean> =>
  new Promise((resolve) => {
    const server = net.createServer().on('error', () => resolve(false));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
  });
