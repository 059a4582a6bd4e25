// The programs that are of no use without an owner, and so are ended once they have none.
import { AGENTS } from '../../agents/index';
import type { ProcessInfo } from '../../platform/types';
import { normalize } from '../programs/invocation';
import { isAbsolute } from '../programs/places';
import { unwrap } from '../programs/program';
import { mayBePluginServer } from '../programs/servers';
import type { StdioKind } from '../programs/stdio';
import type { Rule, TraitTable } from './rule';
import type { Table } from './table';
import type { Traits } from './types';

export function isServerProcess(table: Table, info: ProcessInfo): boolean {
  const { role, invocation } = unwrap(table.programOf(info));
  if (role !== 'other' || info.cwd === undefined || !mayBePluginServer(invocation)) return role === 'server';
  const isInPlugin = (path: string): boolean => AGENTS.some((agent) => agent.pluginFolder?.test(normalize(path)));
  return isInPlugin(info.cwd) && (!isAbsolute(invocation.entry) || isInPlugin(invocation.entry));
}

const mcpServer: Rule<ProcessInfo> = ({ table }, info) => isServerProcess(table, info) && 'It is an MCP server';

const stdioProgram =
  (kind: StdioKind, text: string): Rule<ProcessInfo> =>
  ({ table }, info) => {
    const program = unwrap(table.programOf(info));
    return program.role === 'stdio' && program.kind === kind && text;
  };

const configuredServer: Rule<ProcessInfo> = ({ table, rules }, info) => {
  const label = !isServerProcess(table, info) && rules.configuredIn(info, table.programOf(info));
  return label && `Your settings for ${label} start this command as a stdio server`;
};

const testWorker: Rule<ProcessInfo> = ({ table }, info) =>
  table.programOf(info).role === 'worker' && 'It is a test worker, which reports only to its runner';

const agent: Rule<ProcessInfo> = ({ table }, info) => {
  const program = unwrap(table.programOf(info));
  return program.role === 'agent' && `It is an agent, ${program.agent.label}`;
};

const automationBrowser: Rule<ProcessInfo> = ({ table }, info) => {
  const program = unwrap(table.programOf(info));
  if (program.role === 'browser') return 'It is an automation browser';
  return program.role === 'helper' && program.isAutomation && 'It is a part of an automation browser';
};

const allowed: Rule<ProcessInfo> = ({ table, rules }, info) => {
  const glob = rules.allow(info, table.programOf(info));
  return glob !== undefined && `It matches your "allow" rule "${glob}"`;
};

const STDIO: Traits = { isByName: true, needsLostClient: true };

export const ENDABLE_PROGRAMS: TraitTable<Traits, ProcessInfo> = {
  'mcp-server': { rule: mcpServer, isByName: true },
  'stdio-server': { rule: stdioProgram('server', 'It was started as a stdio server'), ...STDIO },
  'language-server': { rule: stdioProgram('language-server', 'It is a language server'), ...STDIO },
  'acp-bridge': { rule: stdioProgram('acp-bridge', 'It is a bridge between an editor and an agent (ACP)'), ...STDIO },
  'configured-server': { rule: configuredServer, ...STDIO },
  'test-worker': { rule: testWorker, onlyReports: true },
  agent: { rule: agent },
  'automation-browser': { rule: automationBrowser },
  allowed: { rule: allowed },
};
