import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

/** Its binary alone, since its main package has the same command as opencode 1's. */
const OPENCODE_2 = `@opencode/cli-linux-${process.arch}`;

const PINNED = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@github/copilot': '1.0.102',
  '@google/gemini-cli': '0.72.0',
  '@mariozechner/pi-coding-agent': '0.73.1',
  '@modelcontextprotocol/server-everything': '2026.8.31',
  '@modelcontextprotocol/server-memory': '2026.8.31',
  '@openai/codex': '0.177.3',
  [OPENCODE_2]: '2.2.5',
  '@qwen-code/qwen-code': '0.24.4',
  'opencode-ai': '1.19.5',
  vite: '8.4.6',
};

export const root = fileURLToPath(new URL('../../..', import.meta.url));
const folder = path.resolve(process.env.ORPHAN_REAPER_TEST_CACHE || path.join(root, '.cache'), 'real-agents');

/** The path of an installed program, such as `claude` or `mcp-server-memory`. */
export const program = (name) => path.join(folder, 'node_modules', '.bin', name);

export const opencode2 = path.join(folder, 'node_modules', OPENCODE_2, 'bin', 'opencode');

/** Installs the pinned agents and MCP servers (2 GB) outside the project's node_modules, unless they are there. */
export function installAgents() {
  const manifest = JSON.stringify({ private: true, dependencies: PINNED });
  const stamp = path.join(folder, 'installed');
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === manifest) return;
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 'package.json'), manifest);
  execFileSync('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund'], { stdio: 'inherit' });
  fs.writeFileSync(stamp, manifest);
}
