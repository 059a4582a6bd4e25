// A stand-in for an interactive Claude Code, with its session file, its stored conversation and real jobs.
import fs from 'node:fs';
import path from 'node:path';
import { rows, toLines, writeSession } from './claude-home.mjs';
import { idle, listening } from './world.mjs';

/** Told to resume, it writes down how and exits. Otherwise it exits on TERM as the real one does. */
const AGENT = `#!${process.execPath}
  if (process.argv.includes('--resume')) {
    require('node:fs').writeFileSync(process.env.HOME + '/resumed.json', JSON.stringify([process.cwd(), ...process.argv.slice(2)]));
    process.exit(Number(process.env.EXIT_CODE ?? 0));
  }
  ${idle(`process.on('SIGTERM', () => {
    fs.rmSync(process.env.HOME + '/.claude/sessions/' + process.pid + '.json');
    process.exit();
  });`)}`;

export async function startSession(world, name, { args = [], idleMs = 3_600_000, folder = name, ...stated } = {}) {
  const [workspace, bin] = [path.join(world.home, folder), path.join(world.home, 'bin')];
  fs.mkdirSync(workspace, { recursive: true });
  if (!fs.existsSync(path.join(bin, 'claude'))) world.write('bin/claude', AGENT);
  if (!world.env.PATH.startsWith(bin)) world.env.PATH = `${bin}:${world.env.PATH}`;
  const agent = await world.start([process.execPath, path.join(bin, 'claude'), ...args], { cwd: workspace });
  const files = writeSession(path.join(world.home, '.claude'), { pid: agent.pid, workspace });
  const state = (fields) =>
    fs.writeFileSync(
      files.sessionFile,
      JSON.stringify({ ...JSON.parse(fs.readFileSync(files.sessionFile)), ...fields }),
    );
  state({ name, status: 'shell', statusUpdatedAt: Date.now() - idleMs, ...stated });
  const env = { CLAUDECODE: '1', CLAUDE_PID: String(agent.pid), CLAUDE_CODE_SESSION_ID: files.id };
  return {
    ...agent,
    ...files,
    workspace,
    env,
    state,
    append: (...items) => fs.appendFileSync(files.transcript, toLines(...items)),
    gets: (result) => fs.appendFileSync(files.transcript, toLines(rows.result(result))),
    /** A job in the background of one of its tool shells, by default a server. */
    job(file, { code = listening, before = '' } = {}) {
      world.write(path.join(folder, file), idle(code));
      return world.job(`cd "${workspace}"; ${before} node ${file} &`, env);
    },
  };
}
