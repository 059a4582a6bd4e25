// Starts a batch of jobs in a scratch home, and plays each one's story up to the moment of the sweep.
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { until } from '../../support/until.mjs';
import { census } from './census.mjs';
import { ENDINGS, FOLDERS, SPACES } from './circumstances.mjs';
import { FOLDER, OTHER_USER, PROGRAMS, partsOf, scriptsOf } from './script.mjs';

const USER = 60_001;
const AGENT = fs.readFileSync(new URL('agent.pl', import.meta.url));
const WORK = fs.readFileSync(new URL('work.pl', import.meta.url));
const which = (name) => execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim();

function furnish(world, { expires }) {
  const bin = path.join(world.home, 'bin');
  for (const file of ['bin/import.pl', 'bin/serve.pl', 'bin/notes-mcp.pl', 'tools/server.pl']) world.write(file, WORK);
  for (const [name, program] of Object.entries({ claude: 'perl', init: 'tini', become: 'setpriv' })) {
    fs.copyFileSync(which(program), path.join(bin, name));
  }
  for (const name of ['perl', 'cat', 'grep', 'tee', 'tail']) {
    world.write(`bin/precious/${name}`, fs.readFileSync(which(name)));
  }
  world.write('bin/agent.pl', AGENT);
  world.write('.gemini/settings.json', {
    mcpServers: { notes: { command: 'perl', args: ['server.pl'], cwd: path.join(world.home, 'tools') } },
  });
  // Hooks would otherwise sweep too, before the oracle has looked.
  const config = { autoReap: false, minAge: '0', protect: ['*/precious/*'] };
  world.write('reaper/config.json', { ...config, ...(expires && { reapLeftoversAfter: '1s' }) });
  return bin;
}

function prepare(world, job, index, { bin, cli, display }) {
  const name = `job${index}`;
  const project = path.join(world.home, name);
  const home = job.space === 'container' ? project : world.home;
  const conversation = randomUUID();
  for (const folder of [`${project}/disk`, `${home}/.claude/sessions`, `${home}/claude-0/shop/${conversation}/tasks`]) {
    fs.mkdirSync(folder, { recursive: true });
  }
  fs.chmodSync(project, 0o777);
  const isShared = partsOf(job).some(({ manner }) => manner === 'other user');
  execFileSync('mkfifo', ['-m', isShared ? '666' : '600', 'fifo0', 'fifo1'], { cwd: project });
  const env = {
    ...world.env,
    HOME: home,
    ...(job.space === 'container' && { ORPHAN_REAPER_HOME: `${project}/reaper` }),
    SHELL: '/bin/sh',
    DISPLAY: `${job.display === 'tcp' ? '127.0.0.1' : ''}:${display}`,
    JOB: name,
    BIN: bin,
    PROJECT: project,
    CLI: cli,
    CONVERSATION: conversation,
    HOOK: job.isHooked ? path.join(path.dirname(cli), 'hook.js') : '',
  };
  return { job, index, name, project, env, ...ENDINGS[job.ending] };
}

const CLAUDE = '$BIN/claude $BIN/agent.pl';
const LAUNCHERS = {
  shell: 'touch started; PART=shell setsid bash -c "$(cat session.sh)" </dev/null',
  agent: `PART=agent ${CLAUDE} "$(cat session.sh)"`,
  // `_` is as the person's shell would set it.
  terminal: `PART=terminal script -qc 'PART=agent _=$BIN/claude exec ${CLAUDE} "$(cat session.sh)"' /dev/null`,
  run: 'PART=agent node $CLI run -- env PART=shell bash -c "$(cat session.sh)\nexec sleep 600" </dev/null',
};

/** The login shell outlives the session, and resumes its conversation when it is sent a line. */
function start(staged, asUser) {
  const { job, index, project, env, by } = staged;
  const scripts = scriptsOf(job);
  fs.writeFileSync(`${project}/session.sh`, scripts.session);
  const login = `${by === 'run' ? 'touch started; ' : ''}${LAUNCHERS[by]}\nread; PART=agent ${CLAUDE}; read\n`;
  const shell = (part, through, script) => {
    const log = fs.openSync(`${project}/${part}.log`, 'a');
    const [file, ...args] = [...through, ...asUser, 'bash', `${part}.sh`];
    fs.writeFileSync(`${project}/${part}.sh`, script);
    const options = { cwd: project, env: { ...env, PART: part }, stdio: ['pipe', log, log], detached: true };
    const child = spawn(file, args, options);
    fs.closeSync(log);
    return child;
  };
  const { stdin } = shell('login', SPACES[job.space]({ bin: env.BIN, index }), login);
  if (scripts.byHand) shell('person', [], `${scripts.byHand}read\n`);
  staged.type = (text) => stdin.write(text);
}

const has = ({ project }, file) => fs.existsSync(path.join(project, file));

/** Waits until `isDone` holds for every job, given its processes. A job that never gets there is named. */
export async function untilAll(what, batch, isDone) {
  let late = batch;
  try {
    await until(
      what,
      async () => {
        const all = census();
        late = late.filter(
          (staged) =>
            !isDone(
              staged,
              all.filter(({ job }) => job === staged.name),
            ),
        );
        // A census is too costly to take without a pause.
        return late.length === 0 || new Promise((done) => setTimeout(done, 150, false));
      },
      120_000,
    );
  } catch (cause) {
    const [{ job, project, env }] = late;
    const logs = [
      `${project}/login.log`,
      `${project}/person.log`,
      `${env.HOME}/claude-0/shop/${env.CONVERSATION}/tasks/b1.output`,
    ];
    const output = logs.filter(fs.existsSync).map((file) => fs.readFileSync(file, 'utf8').slice(0, 500));
    throw new Error(`${cause.message}: ${JSON.stringify(job)}\n${output.join('')}`, { cause });
  }
}

export const runsEveryPart = ({ job }, processes) =>
  partsOf(job).every(({ id, program }) =>
    processes.some(({ part, name }) => part === id && name === PROGRAMS[program].name),
  );

/** Resolves with the staged jobs, and a function that runs the command line as their user. */
export async function stage(world, jobs, { cli, display }) {
  const [settings] = jobs;
  const bin = furnish(world, settings);
  const batch = jobs.map((job, index) => prepare(world, job, index, { bin, cli, display }));
  const asUser = settings.isRoot ? [] : ['setpriv', `--reuid=${USER}`, `--regid=${USER}`, '--clear-groups'];
  if (!settings.isRoot) execFileSync('chown', ['-R', `${USER}:${USER}`, world.home]);
  fs.chmodSync(world.home, 0o755);
  // As sudo would, this lets a pipeline have a member of another user. Only this mount namespace can see the file.
  fs.chownSync(`${bin}/become`, OTHER_USER, OTHER_USER);
  fs.chmodSync(`${bin}/become`, 0o4755);
  const reaper = (command) => world.json([command], { cli, through: asUser });

  for (const staged of batch) start(staged, asUser);
  await untilAll(
    'it has started',
    batch,
    (staged, processes) => has(staged, 'started') && runsEveryPart(staged, processes),
  );

  const running = census();
  for (const staged of batch) {
    staged.pidOf = (id) => running.findLast(({ job, part }) => job === staged.name && part === id).pid;
    staged.end?.(staged);
  }
  await untilAll('its session has ended', batch, (staged, processes) => {
    if (staged.awaits) return has(staged, staged.awaits);
    return staged.leaves === 'live' || !processes.some(({ part }) => ['agent', 'terminal'].includes(part));
  });

  // An open editor would see the sessions gone, and leftovers expire counting from then.
  await reaper('scan');
  const resumed = batch.filter(({ leaves }) => leaves === 'resumed');
  for (const staged of resumed) staged.type('\n');
  await untilAll('it has resumed', resumed, (staged) => has(staged, 'resumed'));
  for (const { job, project, pidOf } of batch) FOLDERS[job.folder](`/proc/${pidOf('login')}/root${project}/${FOLDER}`);
  return { batch, reaper };
}
