// Stand-ins for the four schedulers' programs, so that `npm test` reaches no real one. They keep one job each.
import fs from 'node:fs';

const answer = (isOk, stdout = '', stderr = '') => ({ code: isOk ? 0 : 1, stdout, stderr });

const PROGRAMS = {
  systemctl(machine, [, verb]) {
    if (!machine.hasSession) return answer(false, '', 'Failed to connect to bus');
    if (verb === 'restart') return add(machine, 'systemd');
    if (verb === 'stop') machine.jobs.delete('systemd');
    return answer(verb !== 'is-active' || machine.jobs.has('systemd'));
  },

  launchctl(machine, [verb, target]) {
    if (!machine.hasSession) return answer(false);
    if (verb === 'bootstrap') return machine.jobs.has('launchd') ? answer(false) : add(machine, 'launchd');
    if (verb === 'bootout' && machine.jobs.has('launchd')) setTimeout(() => machine.jobs.delete('launchd'), 20);
    return answer(verb !== 'print' || !target.includes('orphan-reaper') || machine.jobs.has('launchd'));
  },

  'schtasks.exe'(machine, [verb, , , , file]) {
    if (verb === '/query') return answer(machine.jobs.has('task-scheduler'), machine.task);
    if (verb === '/delete') return answer(!machine.refuses && machine.jobs.delete('task-scheduler'), '', 'Denied');
    machine.task = fs.readFileSync(file, 'utf16le');
    return add(machine, 'task-scheduler');
  },

  'wscript.exe': (machine) => ({ code: machine.lacksScriptHost ? 1 : 42, stdout: '', stderr: '' }),

  crontab(machine, [flag], input) {
    if (flag === '-l') return answer(machine.table !== undefined, machine.table, machine.cronError);
    if (machine.refuses) return answer(false, '', 'Denied');
    machine.table = input;
    machine.jobs[input?.includes('schedule run') ? 'add' : 'delete']('cron');
    return answer(true);
  },
};

function add(machine, name) {
  if (!machine.refuses) machine.jobs.add(name);
  return answer(!machine.refuses, '', 'Denied');
}

export const createMachine = () => ({ jobs: new Set(), calls: [], hasSession: true, cronError: 'no crontab for dev' });

export async function runFake(machine, file, args, { input }) {
  const program = file.split(/[\\/]/).at(-1);
  machine.calls.push([program, ...args].join(' '));
  return PROGRAMS[program](machine, args, input);
}
