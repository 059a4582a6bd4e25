import { spawn } from 'node:child_process';
import { once } from 'node:events';

const CLIENT = `
  const { spawn } = require('node:child_process');
  process.stdin.once('end', () => process.exit()).resume();
  process.on('message', ([file, args, options]) => spawn(file, args, options));`;

const throughCmd = (script) => [process.env.ComSpec, ['/d', '/s', '/c', `""${process.execPath}" "${script}""`]];

/** Node puts its children in a job object that ends them with it. A detached child escapes, and so does a grandchild. */
export const SHAPES = {
  direct: (script) => [process.execPath, [script], { detached: true }],
  behindLivingCmd: (script) => [...throughCmd(script), { detached: true, windowsVerbatimArguments: true }],
  behindDeadCmd: (script) => [...throughCmd(script), { windowsVerbatimArguments: true }],
};

/** One client starts a puppet for each launch, with pipes for its streams, and then dies. Returns their reports. */
export async function leak(world, launches) {
  const client = spawn(process.execPath, ['-e', CLIENT], { stdio: ['pipe', 'ignore', 'inherit', 'ipc'] });
  const reports = [];
  for (let from = 0; from < launches.length; from += 8) {
    const batch = launches.slice(from, from + 8).map(([file, args, options]) => {
      const role = world.cast();
      client.send([file, args, { ...options, windowsHide: true, env: { ...process.env, ...role.env } }]);
      return role.ready();
    });
    reports.push(...(await Promise.all(batch)));
  }
  client.kill();
  await once(client, 'exit');
  return reports;
}

export const serverScript = (world, name) =>
  world.write(`Jo Smith/npm-cache/_npx/1a2b3c4d/node_modules/${name}/index.js`);
