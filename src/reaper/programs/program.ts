// Identifies a program by its executable, package, entry script or subcommand, and never by its data arguments.
import { posix } from 'node:path';
import type { AgentMode } from '../../agents/hook-types';
import type { AgentDescriptor } from '../../agents/types';
import type { Capabilities, ProcessInfo } from '../../platform/types';
import { AGENT_WORDS, agentRunBy } from './agents';
import { browserOf, type Browser } from './browsers';
import { isToldToBeNode, scriptRunByEditor } from './electron';
import { parseInvocation, type Invocation } from './invocation';
import { APP, isInAppFolder, knownProgramOf, mayBeApp, type KnownProgram } from './known';
import { testRunnerOf } from './reporters';
import { containerImageOf, hasWord, isServer, projectOf, runOf, SERVER_WORDS } from './servers';
import { STDIO_WORDS, stdioKindOf, type StdioKind } from './stdio';
import { splitPlain, splitWindows } from './words';
import { wrappingOf, type Wrapping } from './wrappers';

export type Role =
  /** `isAutomation`: a part of a headless browser with a throwaway profile. */
  | (Pick<KnownProgram, 'role' | 'what'> & { isAutomation?: boolean; daemonOf?: AgentDescriptor })
  | { role: 'server' | 'other' }
  /** Taken for a server only once its input has closed. */
  | { role: 'stdio'; kind: StdioKind }
  | { role: 'worker'; runner: string }
  | { role: 'agent'; agent: AgentDescriptor; mode: AgentMode }
  | { role: 'browser'; browser: Browser }
  /** `target` is what the wrapper's own command line says that it runs. */
  | { role: 'wrapper'; target?: Program };

export type Program = Role & { name: string; invocation: Invocation };

/** Text past this length is data, whatever the program. */
const MAX_COMMAND = 32_768;
const MAX_NESTING = 6;

const SERVING_WORDS = new RegExp([SERVER_WORDS, STDIO_WORDS, AGENT_WORDS].map(({ source }) => source).join('|'), 'i');

/** A quick test that every server and agent passes, so that most processes need never be identified. */
export const mayServe = (info: Pick<ProcessInfo, 'command' | 'executable'>): boolean =>
  SERVING_WORDS.test(info.command) || SERVING_WORDS.test(info.executable ?? '');

type Described = Pick<ProcessInfo, 'command' | 'argv' | 'executable' | 'env'>;

export function identify(info: Described, system: Capabilities = {}): Program {
  const { words, areExact } = wordsOf(info, system);
  const invocation = parseInvocation(words, areExact);
  return programOf(scriptRunByEditor(invocation, areExact, isToldToBeNode(info)) ?? invocation, 0);
}

function wordsOf(info: Described, system: Capabilities): { words: readonly string[]; areExact: boolean } {
  const command = info.command.slice(0, MAX_COMMAND);
  if (info.argv) return { words: info.argv, areExact: true };
  if (!system.hasWindowsQuoting) return { words: splitPlain(command, info.executable), areExact: false };
  const words = splitWindows(command);
  // Windows starts an unquoted path with spaces too, and a shortcut may name a desktop app by its bare file name.
  if (info.executable && words.length > 0 && !/[\\/]/.test(words[0] ?? '')) words[0] = info.executable;
  return { words, areExact: command.startsWith('"') };
}

function programOf(invocation: Invocation, depth: number): Program {
  const role = roleOf(invocation, depth);
  return { name: nameOf(invocation, role), invocation, ...role };
}

function roleOf(invocation: Invocation, depth: number): Role {
  const wrapping = wrappingOf(invocation);
  if (wrapping) return { role: 'wrapper', target: depth < MAX_NESTING ? targetOf(wrapping, depth + 1) : undefined };
  const known = knownProgramOf(invocation);
  const browser = browserOf(invocation);
  if (known) return { role: known.role, what: known.what, isAutomation: browser?.isHeadless && browser.isDisposable };
  if (browser?.isDisposable && (browser.isHeadless || browser.isDriven)) return { role: 'browser', browser };
  if (browser?.isHeadless) return { role: 'other' };
  if (browser) return APP;
  const runner = testRunnerOf(invocation);
  if (runner) return { role: 'worker', runner };
  const role = servingRoleOf(invocation);
  return isInAppFolder(invocation) ? roleInAppFolder(invocation, role) : role;
}

function servingRoleOf(invocation: Invocation): Role {
  if (isServer(invocation) || runsServerInContainer(invocation)) return { role: 'server' };
  const agent = agentRunBy(invocation);
  if (agent) {
    const mode = agent.modeOf(invocation.args);
    return mode === 'daemon'
      ? { role: 'carrier', what: `${agent.label}’s daemon`, daemonOf: agent }
      : { role: 'agent', agent, mode };
  }
  const kind = stdioKindOf(invocation);
  return kind ? { role: 'stdio', kind } : { role: 'other' };
}

/** By its image's name, or by the command that is run in it. */
function runsServerInContainer(invocation: Invocation): boolean {
  const image = containerImageOf(invocation);
  if (image === undefined) return false;
  const words = runOf(invocation.args)?.args ?? [];
  const inner = parseInvocation(words, true);
  const isCommand = words.length > 0 && containerImageOf(inner) === undefined;
  return hasWord('mcp', image) || (isCommand && unwrap(programOf(inner, MAX_NESTING - 2)).role === 'server');
}

/** Only the app itself is spared. It may be named like its agent or like a server, but is never given their arguments. */
function roleInAppFolder(invocation: Invocation, role: Role): Role {
  const hasArguments = invocation.args.length > 0;
  if (role.role === 'other' || (!hasArguments && mayBeApp(invocation))) return APP;
  if (role.role === 'agent') return role.mode === 'interactive' && mayBeApp(invocation) ? APP : role;
  return role.role === 'server' && mayBeApp(invocation) ? { role: 'stdio', kind: 'server' } : role;
}

function targetOf({ words, isPackage }: Wrapping, depth: number): Program | undefined {
  const [first, ...args] = words ?? [];
  if (!first) return undefined;
  const name = isPackage ? /^(?:@[\w.-]+\/)?[\w.-]+(?=$|[@=<>~[])/.exec(first)?.[0] : undefined;
  const invocation = parseInvocation([name ?? first, ...args], true);
  return programOf(name?.startsWith('@') ? { ...invocation, package: name } : invocation, depth);
}

function nameOf(invocation: Invocation, role: Role): string {
  const { stem, entry, form, package: name } = invocation;
  if (role.role === 'agent') return role.agent.id;
  if (role.role === 'worker') return `${role.runner} worker`;
  // A title such as "node (vitest)".
  const title = /^(?:node )?\(([\w-]+)/.exec(entry)?.[1];
  if (title) return title;
  const image = containerImageOf(invocation);
  if (image) return `${stem} run ${posix.basename(image)}`;
  if (name && role.role !== 'wrapper' && (role.role === 'server' || projectOf(invocation))) {
    // "@playwright/mcp" needs its scope to mean anything.
    return name.endsWith('/mcp') ? name.slice(1).replace('/', '-') : posix.basename(name);
  }
  const project = projectOf(invocation);
  if (project && role.role === 'server' && hasWord('mcp', project)) return project;
  if (form !== 'script' || role.role === 'wrapper' || name) return stem.replace(/^(np[mx])-cli$/, '$1');
  return project ? `${project}/${posix.basename(entry)}` : posix.basename(entry);
}

/** What a wrapper finally says that it runs; any other program itself. */
export const unwrap = (program: Program): Program =>
  program.role === 'wrapper' && program.target ? unwrap(program.target) : program;

/** The agent that this program is, or is the daemon of. */
export function agentBehind(program: Program): AgentDescriptor | undefined {
  if (program.role === 'agent') return program.agent;
  return program.role === 'carrier' ? program.daemonOf : undefined;
}
