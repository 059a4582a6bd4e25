import type { ProcessInfo } from '../../../platform/types';
import type { Machine, Tool } from '../types';
import { asLines, commOf, isUser, numbersIn, ownName, readOptions } from './common';

const FORMATS = {
  u: 'user,pid,pcpu,pmem,vsz,rss,tty,stat,start,time,args',
  f: 'user,pid,ppid,c,start,tty,time,args',
  bsd: 'pid,tty,stat,time,args',
  plain: 'pid,tty,time,comm',
};

type Column = (info: ProcessInfo, machine: Machine) => string | number | undefined;

/** Figures that we do not have are a dash, which no comparison of numbers takes for one. */
const COLUMNS: Partial<Record<string, Column>> = {
  pid: ({ pid }) => pid,
  ppid: ({ ppid }) => ppid,
  pgid: ({ pgid }) => pgid,
  sid: ({ sid }) => sid,
  user: ({ user }, { table }) => (user === table.snapshot.user ? ownName() : user === '0' ? 'root' : user),
  tty: ({ tty = '?' }) => tty,
  stat: ({ state }) => (state === undefined ? 'S' : { zombie: 'Z', stopped: 'T' }[state]),
  comm: (info, machine) => commOf(machine, info),
  args: ({ command }) => command.replace(/\s/g, ' '),
};
const ALIASES: Partial<Record<string, string>> = {
  command: 'args',
  cmd: 'args',
  ucomm: 'comm',
  state: 'stat',
  pgrp: 'pgid',
};

export const ps: Tool = ({ args, machine }) => {
  // BSD's options have no dash, and `-aux` is taken for them too.
  const isBsd = /^(?:[a-z]+|-[axw]*u[axw]+|-[aw]*x[awo]*)$/.test(args[0] ?? '');
  const first = isBsd
    ? `-${(args[0] ?? '').replace('-', '').replace('u', 'Y').replace(/[fe]/g, 'w')}`
    : (args[0] ?? '-w');
  const { has, all, operands } = readOptions(
    [first, ...args.slice(1)],
    'a A e x w f Y h=no-headers =no-heading o:=format p:=pid C: u:=user U: :=ppid :=sort',
  );
  const list = (name: string): string => all(name).join();
  const pids = numbersIn([...all('pid'), ...operands].join());
  const isChosen = (info: ProcessInfo): boolean =>
    pids.includes(info.pid) ||
    numbersIn(list('ppid')).includes(info.ppid) ||
    list('C').split(',').includes(commOf(machine, info)) ||
    isUser(machine, info, `${list('user')},${list('U')}`);
  const isAll = has('A') || has('e') || (has('a') && has('x'));
  const isOwn = ({ user }: ProcessInfo): boolean => has('x') && user === machine.table.snapshot.user;
  if (has('sort')) return undefined;
  const format = list('format') || FORMATS[has('Y') ? 'u' : has('f') ? 'f' : isBsd ? 'bsd' : 'plain'];
  const columns = format.split(/[ ,]+/);
  const cellOf = (column: string, info: ProcessInfo) => {
    const name = column.replace(/[:=].*/, '');
    return COLUMNS[ALIASES[name] ?? name]?.(info, machine) ?? '-';
  };
  const rows = machine.processes
    .filter((info) => isAll || isOwn(info) || isChosen(info))
    .map((info) => columns.map((column) => cellOf(column, info)).join(' '));
  const hasHeader = !has('no-headers') && !has('no-heading') && !columns.every((column) => column.endsWith('='));
  return asLines([...(hasHeader ? [columns.join(' ').toUpperCase()] : []), ...rows]);
};
