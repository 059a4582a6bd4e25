// Real processes to measure against, each with a command line of its own so that no cache is flattered.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';

const SLEEP = execFileSync('sh', ['-c', 'command -v sleep'], { encoding: 'utf8' }).trim();
let serial = 0;

export const countProcesses = () => fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name)).length;

/** A shell with `children` idle children. Resolves to the shell once all have started. */
export async function startTree(world, children) {
  const loop = `for i in $(seq ${children}); do sleep 3600 ${(serial += 1)}.$i & done; echo ready; wait`;
  const shell = spawn('sh', ['-c', loop], { env: world.env, stdio: ['ignore', 'pipe', 'inherit'] });
  await once(shell.stdout, 'data');
  return shell;
}

/** MCP servers on socket pairs, whose client has died. */
export function strandServers(world, count) {
  const server = path.join(world.home, 'notes-mcp');
  if (!fs.existsSync(server)) fs.copyFileSync(SLEEP, server);
  for (let left = count; left > 0; left -= 100) {
    const client = `for (let i = 0; i < ${Math.min(left, 100)}; i += 1) require('child_process').spawn('${server}', ['3600', '${(serial += 1)}.' + i]); process.exit();`;
    execFileSync(process.execPath, ['-e', client], { env: world.env });
  }
}
