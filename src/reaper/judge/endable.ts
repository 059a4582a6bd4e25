// The programs that are of no use without an owner, and so are ended once they have none.
import { AGENTS } from '../../agents/index';
import type { ProcessInfo } from '../../platform/types';
import { normalize } from '../programs/invocation';
import { isAbsolute } from '../programs/places';
import { unwrap } from '../programs/program';
import { mayBePluginServer } from '../programs/servers';
import type { Rule, RuleTable } from './rule';
import type { Table } from './table';

export function isServerProcess(table: Table, info: ProcessInfo): boolean {
  const { role, invocation } = unwrap(table.programOf(info));
  if (role !== 'other' || info.cwd === undefined || !mayBePluginServer(invocation)) return role === 'server';
  const isInPlugin = (path: string): boolean => AGENTS.some((agent) => agent.pluginFolder?.test(normalize(path)));
  return isInPlugin(info.cwd) && (!isAbsolute(invocation.entry) || isInPlugin(invocation.entry));
}

const mcpServer: Rule<ProcessInfo> = ({ table }, info) => isServerProcess(table, info) && 'It is an MCP server';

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

export const ENDABLE_PROGRAMS: RuleTable<ProcessInfo> = {
  'mcp-server': mcpServer,
  agent,
  'automation-browser': automationBrowser,
  allowed,
};
