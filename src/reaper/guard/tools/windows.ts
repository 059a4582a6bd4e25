// taskkill and PowerShell's cmdlets. A process or a connection goes down a pipeline as a line with its PID.
import type { ProcessInfo } from '../../../platform/types';
import { subtreeOf } from '../../judge/table';
import type { Machine, Tool } from '../types';
import { asLines, commOf, escapePattern, wordsOf } from './common';

const CMDLET = /\b(?:Get|Stop)-(?:Process|NetTCPConnection)\b/i;
const PROPERTY = String.raw`\.(?:Id|OwningProcess)\b`;

/** Rewrites PowerShell's usual ways to a kill as the shell parser takes them. Whatever else it has is not worked out. */
export function fromPowerShell(script: string): string {
  if (!CMDLET.test(script) || /^\s*(?:powershell|pwsh)/i.test(script)) return script;
  return script
    .replace(
      /(\||^|;)\s*(?:ForEach-Object|%|foreach)\s*\{\s*((?:Stop-Process|taskkill)[^{}]*)\}/gi,
      (_, before: string, body: string) => `${before} while read -r _; do ${body}; done`,
    )
    .replace(
      /\bforeach\s*\(\s*\$(\w+) in ([^{]*)\)\s*\{([^{}]*)\}/gi,
      (_, name: string, list: string, body: string) =>
        `for ${name} in ${list.startsWith('$') ? list : `(${list})`}; do ${body}; done`,
    )
    .replace(/\bif\s*\(\s*(\$\w+)\s*\)\s*\{([^{}]*)\}/gi, 'if [ -n "$1" ]; then $2; fi')
    .replace(new RegExp(PROPERTY, 'gi'), '')
    .replace(/(?<![$\w])@?\((?=\s*Get-)/gi, '$(')
    .replace(
      /(^|[;\n]\s*)\$(\w+)\s*=\s*([^;\n]+)/g,
      (_, before: string, name: string, value: string) =>
        `${before}${name}=${/^Get-/i.test(value) ? `$(${value})` : value}`,
    )
    .replace(/(^|[;\n]\s*)(\$\w+\s*\|)/g, '$1echo $2');
}

/** The values of a parameter, which may be abbreviated, or else the words before the first parameter. */
function parameterOf(args: readonly string[], name: RegExp, isFirst = false): string[] | undefined {
  const at = args.findIndex((arg) => name.test(arg));
  if (at < 0 && !isFirst) return undefined;
  const rest = args.slice(at + 1);
  const end = rest.findIndex((arg) => arg.startsWith('-'));
  const values = rest
    .slice(0, end < 0 ? undefined : end)
    .flatMap((arg) => arg.split(','))
    .filter(Boolean);
  return values.length > 0 || at >= 0 ? values : undefined;
}

function named(machine: Machine, names: readonly string[]): ProcessInfo[] {
  const withoutExtension = (name: string): string => name.replace(/\.exe$/i, '');
  const patterns = names.map(
    (name) => new RegExp(`^${withoutExtension(name).split('*').map(escapePattern).join('.*')}$`, 'i'),
  );
  return machine.processes.filter((info) =>
    patterns.some((pattern) => pattern.test(withoutExtension(commOf(machine, info)))),
  );
}

const numbered = ({ processes }: Machine, pids: readonly string[]): ProcessInfo[] =>
  processes.filter(({ pid }) => pids.includes(String(pid)));

const NAME = /^-(?:n|name|processname)$/i;
const ID = /^-id$/i;

const getProcess: Tool = ({ args, machine }) => {
  const pids = parameterOf(args, ID);
  return asLines(
    (pids ? numbered(machine, pids) : named(machine, parameterOf(args, NAME, true) ?? ['*'])).map(({ pid }) => pid),
  );
};

const getConnection: Tool = ({ args, machine }) => {
  const ports = parameterOf(args, /^-localport$/i);
  return (
    ports && asLines(machine.sockets.filter(({ localPort }) => ports.includes(String(localPort))).map(({ pid }) => pid))
  );
};

const stopProcess: Tool = (call) => {
  const { args, machine, input = '' } = call;
  const names = parameterOf(args, NAME);
  if (!args.some((arg) => /^-whatif$/i.test(arg))) {
    call.hit(names ? named(machine, names) : numbered(machine, parameterOf(args, ID, true) ?? wordsOf(input)));
  }
  return '';
};

/** Under WSL it ends processes of Windows, which are not ours to see. Git Bash doubles each slash. */
const taskkill: Tool = (call) => {
  const { machine } = call;
  const args = call.args.map((arg) => arg.replace(/^(?:\/+|-)(?=[a-z]+$)/i, '/').toLowerCase());
  if (!machine.table.snapshot.capabilities.hasWindowsQuoting || args.includes('/s')) return undefined;
  const after = (option: string): string[] => args.filter((_, index) => args[index - 1] === option);
  const images = after('/fi').map((filter) => /^imagename eq (.+)$/.exec(filter)?.[1]);
  if (images.includes(undefined)) return undefined;
  const found = [
    ...named(machine, images.length > 0 ? images.flatMap((image) => image ?? []) : after('/im')),
    ...numbered(machine, after('/pid')),
  ];
  call.hit(args.includes('/t') ? found.flatMap((info) => subtreeOf(machine.table, info, () => true)) : found);
  return undefined;
};

const select: Tool = ({ args, input }) => (args.some((arg) => /^-(?:first|last|skip)/i.test(arg)) ? undefined : input);

export const WINDOWS: Record<string, Tool> = {
  taskkill,
  'get-process': getProcess,
  gps: getProcess,
  'get-nettcpconnection': getConnection,
  'stop-process': stopProcess,
  spps: stopProcess,
  'select-object': select,
  'sort-object': select,
  select,
};
