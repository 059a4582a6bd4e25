// Every process of a job in this PID namespace, read from /proc without the product's help.
import fs from 'node:fs';

function read(pid) {
  const file = (name) => fs.readFileSync(`/proc/${pid}/${name}`, 'utf8');
  const environment = `\0${file('environ')}`;
  const variable = (name) => new RegExp(`\0${name}=([^\0]*)`).exec(environment)?.[1];
  const [, name, rest] = /\((.*)\) (.*)/s.exec(file('stat'));
  const fields = rest.split(' ');
  const [reads, writes] = file('io').match(/\d+/g).map(Number);
  if (!variable('JOB') || fields[0] === 'Z') return [];
  return {
    pid,
    identity: `${pid}@${fields[19]}`,
    name,
    job: variable('JOB'),
    part: variable('PART'),
    isStopped: fields[0] === 'T',
    terminal: Number(fields[4]),
    reads,
    writes,
  };
}

export const census = () =>
  fs
    .readdirSync('/proc')
    .map(Number)
    .filter(Boolean)
    .flatMap((pid) => {
      try {
        return read(pid);
      } catch {
        return []; // It exited meanwhile.
      }
    });
