// A stand-in for an interactive Claude Code, with its session file, its stored conversation and real jobs.
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { rows, toLines, writeSession } from './claude-home.mjs';
import { idle, listening } from './world.mjs';

/** Told to resume, it writes down how and exits. Otherwise it runs the lines that it is sent, and exits on TERM. */
const AGENT = `#!${process.execPath}
  if (process.argv.includes('--resume')) {
    require('node:fs').writeFileSync(process.env.HOME + '/resumed.json', JSON.stringify([process.cwd(), ...process.argv.slice(2)]));
    process.exit(Number(process.env.EXIT_CODE ?? 0));
  }
  ${idle(`process.on('SIGTERM', () => {
    fs.rmSync(process.env.HOME + '/.claude/sessions/' + process.pid + '.json');
    process.exit();
  });
  require('node:readline').createInterface({ input: process.stdin }).on('line', (request) => {
    const { line, input, env } = JSON.parse(request);
    const { status, stdout } = require('node:child_process').spawnSync('/bin/sh', ['-c', line], { input, env, encoding: 'utf8' });
    console.log(JSON.stringify({ status, stdout }));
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
  const answers = readline.createInterface({ input: agent.child.stdout })[Symbol.asyncIterator]();
  async function run(line, input, more) {
    agent.child.stdin.write(`${JSON.stringify({ line, input, env: { ...world.env, ...env, ...more } })}\n`);
    return JSON.parse((await answers.next()).value);
  }
  /** Runs the hook that is installed for this action. */
  function fire(action, event, more) {
    const { hooks } = JSON.parse(fs.readFileSync(path.join(world.home, '.claude/settings.json'), 'utf8'));
    const { command } = Object.values(hooks)
      .flat()
      .flatMap((group) => group.hooks)
      .find((hook) => hook.command.endsWith(action));
    return run(command, JSON.stringify({ session_id: files.id, cwd: workspace, ...event }), more);
  }
  return {
    ...agent,
    run,
    fire,
    /** A shell call, and the hook that follows it. */
    async call(command) {
      const startedAt = Date.now();
      const result = await run(command);
      await fire('record', { tool_input: { command }, duration_ms: Date.now() - startedAt });
      return result;
    },
    exit: () => agent.child.kill('SIGTERM') && agent.exited,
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
