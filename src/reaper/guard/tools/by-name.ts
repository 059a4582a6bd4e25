// The programs that find or end processes by name or by pattern.
import { posix } from 'node:path';
import type { ProcessInfo } from '../../../platform/types';
import type { Machine, Tool } from '../types';
import { commOf, escapePattern, firstWordOf, isUser, numbersIn, patternOf, readOptions, readSignal } from './common';

const PGREP = `f=full x=exact i=ignore-case v=inverse n=newest o=oldest c=count l=list-name a=list-full e=echo q d:=delimiter
  u:=euid U:=uid P:=parent g:=pgroup s:=session t:=terminal O:=older`;
/** The kernel keeps this much of a name. */
const COMM_LENGTH = 15;

function search(args: readonly string[], machine: Machine) {
  const options = readOptions(args, PGREP);
  const { operands, has, value } = options;
  const [source, ...surplus] = operands;
  const tests: Record<string, (info: ProcessInfo, wanted: string) => boolean> = {
    euid: (info, names) => isUser(machine, info, names),
    uid: (info, names) => isUser(machine, info, names),
    parent: ({ ppid }, list) => numbersIn(list).includes(ppid),
    pgroup: ({ pgid = NaN }, list) => numbersIn(list).includes(pgid),
    session: ({ sid = NaN }, list) => numbersIn(list).includes(sid),
    terminal: ({ tty = '' }, list) => list.split(',').includes(tty),
    older: ({ start }, seconds) => machine.table.snapshot.now - start >= Number(seconds) * 1000,
  };
  const given = Object.entries(tests).filter(([name]) => has(name));
  if (surplus.length > 0 || (source === undefined && given.length === 0)) return { ...options, found: [] };
  const pattern = patternOf(has('exact') ? `^(?:${source ?? ''})$` : (source ?? ''), {
    flags: has('ignore-case') ? 'i' : '',
  });
  const fits = (info: ProcessInfo): boolean =>
    given.every(([name, test]) => test(info, value(name) ?? '')) &&
    pattern.test(has('full') ? info.command : commOf(machine, info));
  const all = machine.processes.filter((info) => fits(info) !== has('inverse'));
  const byAge = all.toSorted((a, b) => a.start - b.start || a.pid - b.pid);
  return { ...options, found: has('newest') ? byAge.slice(-1) : has('oldest') ? byAge.slice(0, 1) : all };
}

const pgrep: Tool = ({ args, machine }) => {
  const { found, has, value } = search(args, machine);
  if (has('count')) return undefined;
  const nameOf = (info: ProcessInfo) =>
    has('list-full') ? ` ${info.command}` : has('list-name') ? ` ${commOf(machine, info)}` : '';
  return found.length > 0
    ? `${found.map((info) => `${info.pid}${nameOf(info)}`).join(value('delimiter') ?? '\n')}\n`
    : '';
};

const pkill: Tool = (call) => {
  const { rest, isHarmless } = readSignal(call.args);
  if (!isHarmless) call.hit(search(rest, call.machine).found);
  return undefined;
};

const killall: Tool = (call) => {
  const { machine } = call;
  const { rest, isHarmless } = readSignal(call.args, /^(?:-s|--signal)$/);
  const { operands, has, value } = readOptions(
    rest,
    'r=regexp m I=ignore-case e=exact q=quiet v=verbose w=wait g=process-group u:=user',
  );
  const [flags, isPattern] = [has('ignore-case') ? 'i' : '', has('regexp') || has('m')];
  const patterns = operands.map((name) =>
    patternOf(isPattern ? name : `^${escapePattern(posix.basename(name))}$`, { flags }),
  );
  function fits(info: ProcessInfo): boolean {
    const comm = commOf(machine, info);
    const names =
      comm.length === COMM_LENGTH
        ? [
            comm,
            ...(info.argv ?? [])
              .slice(0, 2)
              .map((word) => posix.basename(word))
              .filter((name) => name.startsWith(comm)),
          ]
        : [comm];
    const isNamed =
      patterns.length > 0 ? patterns.some((pattern) => names.some((name) => pattern.test(name))) : has('user');
    return isNamed && (!has('user') || isUser(machine, info, value('user') ?? ''));
  }
  const found = isHarmless ? [] : machine.processes.filter(fits);
  const groups = new Set(has('process-group') ? found.flatMap(({ pgid }) => pgid ?? []) : []);
  call.hit([...found, ...machine.processes.filter(({ pgid = NaN }) => groups.has(pgid))]);
  return undefined;
};

const pidof: Tool = ({ args, machine }) => {
  const { operands, has, all } = readOptions(args, 's=single-shot x z o:=omit-pid');
  const omitted = numbersIn(all('omit-pid').join());
  function fits(info: ProcessInfo, name: string): boolean {
    const { entry, form } = machine.table.programOf(info).invocation;
    const files = [
      firstWordOf(machine, info),
      ...(has('x') && form === 'script' && info.comm === posix.basename(entry).slice(0, COMM_LENGTH) ? [entry] : []),
    ];
    return files.some((file) =>
      name.includes('/') && file.includes('/') ? file === name : posix.basename(file) === posix.basename(name),
    );
  }
  const found = operands.flatMap((name) =>
    machine.processes
      .filter((info) => fits(info, name) && !omitted.includes(info.pid))
      .reverse()
      .slice(0, has('single-shot') ? 1 : undefined),
  );
  return found.length > 0 ? `${found.map(({ pid }) => pid).join(' ')}\n` : '';
};

export const BY_NAME: Record<string, Tool> = { pgrep, pkill, killall, pidof };
