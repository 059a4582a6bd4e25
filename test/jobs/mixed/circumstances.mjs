// What can happen around a job: how its session ends, what becomes of its folder, and which namespaces it runs in.
import fs from 'node:fs';

const signal = (name) => (job) => process.kill(job.pidOf('agent'), name);

/**
 * `by` is what starts the job, and `end` ends that. `leaves` is how the person would describe the session afterwards.
 * `awaits` is a file that the agent makes once it has done as told.
 */
export const ENDINGS = {
  'no agent': { by: 'shell', leaves: 'none' },
  live: { by: 'agent', leaves: 'live' },
  'live in a terminal': { by: 'terminal', leaves: 'live' },
  suspended: { by: 'agent', leaves: 'live', end: signal('SIGSTOP') },
  clear: { by: 'agent', leaves: 'live', end: signal('SIGUSR2'), awaits: 'cleared' },
  exit: { by: 'agent', leaves: 'exited', end: signal('SIGUSR1') },
  TERM: { by: 'agent', leaves: 'exited', end: signal('SIGTERM') },
  'Ctrl+C': { by: 'terminal', leaves: 'exited', end: (job) => job.type('\x03') },
  'closed terminal': { by: 'terminal', leaves: 'exited', end: (job) => process.kill(job.pidOf('terminal'), 'SIGKILL') },
  crash: { by: 'agent', leaves: 'crashed', end: signal('SIGKILL') },
  'exit, resumed': { by: 'agent', leaves: 'resumed', end: signal('SIGUSR1') },
  'crash, resumed': { by: 'agent', leaves: 'resumed', end: signal('SIGKILL') },
  'live run': { by: 'run', leaves: 'live' },
  'killed run': { by: 'run', leaves: 'crashed', end: signal('SIGKILL') },
};

const remove = (folder) => fs.rmSync(folder, { recursive: true });

export const FOLDERS = {
  kept() {},
  deleted: remove,
  renamed: (folder) => fs.renameSync(folder, `${folder}.old`),
  rebuilt(folder) {
    remove(folder);
    fs.mkdirSync(folder);
  },
  'rebuilt with its parent'(folder) {
    remove(folder.replace(/\/build$/, ''));
    fs.mkdirSync(folder, { recursive: true });
  },
  swapped(folder) {
    fs.renameSync(folder, `${folder}.old`);
    fs.mkdirSync(folder);
    remove(`${folder}.old`);
  },
};

const after = (setUp) => ['sh', '-c', `${setUp} && exec "$@"`, 'sh'];
const ownPids = (bin) => ['unshare', '--pid', '--fork', '--mount-proc', `${bin}/init`, '--'];

/** Each gives the command that the job's login shell runs below. */
export const SPACES = {
  host: () => [],
  // With a home of its own, and PIDs that mean other processes outside.
  container: ({ bin }) => ownPids(bin),
  // It shares the home, where two agents with one PID would share a session file.
  pid: ({ bin, index }) => [...ownPids(bin), ...after(`echo ${20_000 + index * 200} >/proc/sys/kernel/ns_last_pid`)],
  // The job's folder exists only in here.
  mount: () => ['unshare', '--mount', ...after('mount -t tmpfs tmpfs disk')],
  network: () => ['unshare', '--net', ...after('ip link set lo up')],
};
