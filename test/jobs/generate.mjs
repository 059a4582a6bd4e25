// Shell jobs as people and models write them, made from a seed.
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';

/** Each reads its input to the end, reports under its last argument, and then writes for as long as it lives. */
const IN_BASH = `[ -t 0 ] || cat >/dev/null
echo started; ln -s $$ "$READY_IN/\${!#}"
for ((i = 0; i < 3000; i++)); do read -t 0.2 <>"$HOME/idle"; echo working 2>/dev/null || [ -n "$DEAF" ] || exit; done`;
const IN_NODE = `const fs = require('node:fs');
if (!require('node:tty').isatty(0)) fs.readFileSync(0);
process.stdout.on('error', () => process.env.DEAF || process.exit());
console.log('started');
fs.symlinkSync(String(process.pid), process.env.READY_IN + '/' + process.argv[2]);
setInterval(() => console.log('working'), 200).unref();
setTimeout(() => {}, 600_000);`;

const PROGRAMS = {
  'deploy-mcp.sh': 'bash deploy-mcp.sh',
  'mcp_eval.sh': './mcp_eval.sh',
  'build.sh': 'bash build.sh',
  'batch-mcp.js': 'node batch-mcp.js',
  'import.js': 'node import.js',
  // To the reaper these are native programs with a subcommand, and a search.
  mcp: './tool mcp --as',
  lsp: './tool lsp --as',
  word: './rg word',
};

export function writePrograms(world) {
  for (const file of Object.keys(PROGRAMS)) {
    world.write(file, file.endsWith('.js') ? IN_NODE : `#!/bin/bash\ntrap '' PIPE\n${IN_BASH}\n`);
  }
  for (const name of ['tool', 'rg']) fs.symlinkSync('/bin/bash', path.join(world.home, name));
  world.write('data', 'one\ntwo\n');
}

const INPUTS = {
  none: (command) => `${command} </dev/null`,
  file: (command) => `${command} <data`,
  echo: (command) => `echo y | ${command}`,
  cat: (command) => `cat data | ${command}`,
  string: (command) => `${command} <<<note`,
  document: (command) => `${command} <<END`,
};
const OUTPUTS = { inherited: '', file: ' >NAME.log', none: ' >/dev/null', tee: ' | tee NAME.log', head: ' | head -1' };
const WRAPPERS = ['', '', 'timeout 600 ', 'nice ', 'env A=1 '];
const DETACHING = ['nohup', 'setsid', 'disown', 'disown on the next line', 'disown after much', 'trap'];

const shapes = fc.record({
  program: fc.constantFrom(...Object.values(PROGRAMS)),
  input: fc.constantFrom(...Object.keys(INPUTS)),
  output: fc.constantFrom(...Object.keys(OUTPUTS)),
  wrapper: fc.constantFrom(...WRAPPERS),
  place: fc.constantFrom('foreground', 'subshell', 'make', 'background', 'orphaned'),
  detaching: fc.oneof(fc.constant(undefined), fc.constantFrom(...DETACHING)),
});

/** With no parent and no reader, a job that is named like a server, or has two closed pipes, is exactly what a leak is. */
function isLeak({ program, input, output, place, detaching }, host) {
  if (place !== 'orphaned' || detaching) return false;
  if (/ (?:mcp|lsp) /.test(program)) return output === 'head' && input !== 'none' && input !== 'file';
  return /mcp/.test(program) && (output === 'head' || (output === 'none' && host === 'shell'));
}

/** `host`: shell, terminal or session. Each job has a `name`, a `script`, and `isOrphaned` if that script soon ends. */
export function generateJobs(host, seed, count, accepts = () => true) {
  const usable = shapes.filter((shape) => !isLeak(shape, host) && accepts(shape));
  return fc.sample(usable, { seed, numRuns: count, unbiased: true }).map((shape, index) => {
    const name = `${host}-${seed}-${index}`;
    return {
      ...shape,
      name,
      script: scriptOf(shape, name),
      isOrphaned: shape.place === 'orphaned' || !!shape.detaching,
    };
  });
}

function scriptOf({ program, input, output, wrapper, place, detaching }, name) {
  const launcher = ['nohup', 'setsid'].includes(detaching) ? `${detaching} ` : '';
  const command = `${output === 'head' ? 'DEAF=1 ' : ''}${wrapper}${launcher}${program} ${name}`;
  const line = INPUTS[input](command) + OUTPUTS[output].replace('NAME', name);
  const document = input === 'document' ? '\nnote\nEND' : '';
  if (detaching) {
    const after = { disown: ' disown', 'disown after much': ` : ${'x '.repeat(600)}; disown` }[detaching] ?? '';
    const next = detaching === 'disown on the next line' ? '\ndisown' : '';
    return `${detaching === 'trap' ? "trap '' HUP; " : ''}${line} &${after}${document}${next}`;
  }
  return {
    foreground: `${line}${document}\ntrue`,
    subshell: `( ${line}${document}\n); true`,
    make: `cat >${name}.job <<'JOB'\n${line}${document}\nJOB\nprintf 'all:\\n\\tbash ${name}.job\\n' | make -sf -; true`,
    background: `${line} &${document}\nwait`,
    orphaned: `( ${line} &${document}\n)`,
  }[place];
}
