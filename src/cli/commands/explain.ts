import type { Command } from 'commander';
import {
  bytesOf,
  describeFreePort,
  describeSession,
  formatPorts,
  type Explanation,
  type HeldView,
  type ProcessView,
} from '../../api/presenting';
import { InputError } from '../../text/errors';
import { formatBytes, formatDuration, formatListener } from '../../text/format';
import { MAX_PORT, targetArgument, type Target } from '../arguments';
import { memoryCell, portsCell, standingCell } from '../cells';
import { colors, present, reporting, type JsonOption } from '../output';
import { reaper } from '../reaper';

const MAX_CHILDREN = 12;

export function register(program: Command): void {
  reporting(program, 'explain', 'say who started a process and why it is ended, listed or left alone')
    .argument(
      '<pid|:port>',
      'a process id, a port such as :3000, container:NAME, tmux:NAME or pm2:NAME',
      targetArgument,
    )
    .action(async (target: Target, options: JsonOption) => {
      if ('name' in target) {
        explainHeld(await reaper.tools.heldCalled(target.kind, target.name), options);
        return;
      }
      const publisher =
        'port' in target && (await reaper.tools.portsInUse()).published.find(({ port }) => port === target.port);
      if (publisher) {
        explainHeld(
          publisher.held,
          options,
          `Port ${publisher.port} is published by the container ${publisher.container.name}.`,
        );
        return;
      }
      const listeners = 'port' in target ? await holdersOf(target.port) : undefined;
      const [pid = NaN, ...others] = 'pid' in target ? [target.pid] : (listeners ?? []);
      const explanation = await reaper.explain(pid, { isExact: true }).catch((error: unknown) => {
        if (!(error instanceof InputError) || listeners || pid > MAX_PORT) throw error;
        throw new InputError(`${error.message}. ${portHint(pid)}`);
      });
      // A number that was meant as a port may happen to be a PID too.
      const isAlsoPort = !listeners && !options.json && pid <= MAX_PORT && (await isInUse(pid));
      present(options, { ...explanation, listeners }, () => [
        ...linesOf(explanation),
        ...(others.length > 0 ? ['', `The same port is also held by PID ${others.join(', ')}.`] : []),
        ...(isAlsoPort ? ['', `${portHint(pid)}.`] : []),
      ]);
    });
}

const portHint = (port: number): string => `For the port, use "orphan-reaper explain :${port}"`;

const isInUse = (port: number): Promise<boolean> =>
  holdersOf(port).then(
    () => true,
    () => false,
  );

async function holdersOf(port: number): Promise<number[]> {
  const pids = await reaper.tools.listenersOn(port);
  if (pids.length === 0) throw new InputError(describeFreePort(port));
  return pids;
}

function linesOf({ process: view, standing, dueAt, reasons, ancestors, children, session }: Explanation): string[] {
  const withChildren = bytesOf(children) > 0 ? `, and ${formatBytes(bytesOf(children))} in its children` : '';
  const more = children.length > MAX_CHILDREN ? [`and ${children.length - MAX_CHILDREN} more`] : [];
  const details = {
    Command: view.commandLine ?? view.command,
    Folder: view.cwd,
    Age: view.ageMs === undefined ? undefined : formatDuration(view.ageMs),
    Memory: view.memoryBytes === undefined ? undefined : formatBytes(view.memoryBytes) + withChildren,
    Listens: view.listens?.map(formatListener).join(', '),
    Parents: ancestors.map(mention).join(' < '),
    Children: [...children.slice(0, MAX_CHILDREN).map(mention), ...more].join(', '),
    Session: session && describeSession(session),
  };
  return [
    `${colors.bold(`${view.name} (${view.pid})`)}: ${standingCell({ standing, dueAt })}`,
    ...reasons.map((reason) => `  - ${reason}`),
    '',
    ...labelled(details),
  ];
}

const labelled = (details: Record<string, string | undefined>): string[] =>
  Object.entries(details).flatMap(([label, value]) => (value ? `${label.padEnd(8)} ${value}` : []));

function explainHeld(held: HeldView, options: JsonOption, ...first: string[]): void {
  const { kind, label, name, standing, reasons, command, cwd, ageMs, memoryBytes, ports } = held;
  present(options, { [kind]: held, standing, reasons }, () => [
    ...first,
    `${colors.bold(`${label} ${name}`)}: ${standingCell(held)}`,
    ...reasons.map((reason) => `  - ${reason}`),
    '',
    ...labelled({
      Runs: command,
      Folder: cwd,
      Age: formatDuration(ageMs),
      Memory: memoryCell(memoryBytes),
      Ports: formatPorts(ports),
    }),
  ]);
}

const mention = ({ name, pid, listens }: ProcessView): string => `${name} (${pid}) ${portsCell(listens)}`.trimEnd();
