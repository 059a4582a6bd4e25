// A job as shell text. Each process gets $PART, by which the oracle knows it in any namespace.

export const OTHER_USER = 60_002;
/** Where the job works, below its project. */
export const FOLDER = 'disk/site/build';

const perl = (file) => `perl $BIN/${file}`;

/** `name` is what the kernel calls the process once it runs. */
export const PROGRAMS = {
  worker: { name: 'perl', command: perl('import.pl') },
  stubborn: { name: 'perl', command: perl('import.pl'), work: 'stubborn' },
  server: { name: 'perl', command: perl('serve.pl'), work: 'serve' },
  mcp: { name: 'perl', command: perl('notes-mcp.pl') },
  // The user's settings start `perl server.pl` in ~/tools.
  configured: { name: 'perl', command: 'perl server.pl', setUp: 'cd $BIN/../tools' },
  namesake: { name: 'perl', command: 'perl server.pl', setUp: 'cp $BIN/serve.pl server.pl', work: 'serve' },
  cat: { name: 'cat', command: 'cat' },
  grep: { name: 'grep', command: 'grep --line-buffered -v DEBUG' },
  tee: { name: 'tee', command: 'tee $PROJECT/tee$RANDOM.log' },
  tail: { name: 'tail', command: 'tail -20' },
  xeyes: { name: 'xeyes', command: 'xeyes -title $JOB', hasWindow: true },
  xterm: { name: 'xterm', command: `xterm -title $JOB -e ${perl('import.pl')}`, work: 'write:1', hasWindow: true },
};

const MANNERS = {
  plain: (command) => command,
  'by hand': (command) => command,
  nohup: (command) => `nohup ${command}`,
  setsid: (command) => `setsid ${command}`,
  trap: (command) => `env --ignore-signal=HUP ${command}`,
  protected: (command) => `$BIN/precious/${command}`,
  'other user': (command) => `$BIN/become --reuid=${OTHER_USER} ${command}`,
};

/** The parts with their links, and the twin, which writes where the first part does. */
export function partsOf({ parts, links, twin }) {
  const chain = parts.map((part, index) => ({
    ...part,
    id: `${index}`,
    input: links[index - 1],
    output: links[index],
  }));
  return twin ? [...chain, { ...chain[0], id: 'twin', manner: twin }] : chain;
}

const reading = ({ kind, to }) =>
  ({ tcp: 'connect:tcp', unix: 'connect:unix', terminal: 'terminal' })[kind] ?? `read:${to}`;
const writing = ({ kind, from }) => ({ tcp: 'serve', unix: 'serve:unix', terminal: 'master' })[kind] ?? `write:${from}`;

function commandOf({ id, program, manner, input, output }) {
  const work = [input && reading(input), output && writing(output), PROGRAMS[program].work].filter(Boolean);
  const moves = [
    input?.to > 0 && `${input.to}<&0 </dev/null`,
    output?.from > 1 && `${output.from}>&1 >/dev/null`,
  ].filter(Boolean);
  return [`PART=${id} WORK='${work.join(' ')}'`, MANNERS[manner](PROGRAMS[program].command), ...moves].join(' ');
}

/** One background command for each run of parts that pipes join. */
function linesOf(job, isByHand) {
  const parts = partsOf(job);
  const stages = parts.slice(0, job.parts.length).map((part, index) => {
    let command = commandOf(part);
    if (job.isStranded) return `: | ${command} 2>/dev/null | : &\n`;
    if (index === 0 && job.twin) command = `{ ${commandOf(parts.at(-1))} & ${command} & }`;
    const fifos = [
      part.input?.kind === 'fifo' && `<$PROJECT/fifo${index - 1}`,
      part.output?.kind === 'fifo' && `>$PROJECT/fifo${index}`,
    ].filter(Boolean);
    // Redirections are made from left to right, so a FIFO is opened before its descriptor is moved.
    if (fifos.length > 0) {
      command = command.startsWith('{') ? `${command} ${fifos[0]}` : `${fifos.join(' ')} ${command}`;
    }
    return command + (part.output?.kind === 'pipe' ? ' | ' : ' &\n');
  });
  return stages.filter((_, index) => (parts[index].manner === 'by hand') === isByHand).join('');
}

/** What the session runs, and what the person does, which may be nothing. */
export function scriptsOf(job) {
  const wait = job.shellWaits ? 'wait\n' : '';
  const setUp = [`mkdir -p ${FOLDER}`, `cd ${FOLDER}`, PROGRAMS[job.parts[0].program].setUp].filter(Boolean);
  const byHand = linesOf(job, true);
  return { session: `${setUp.join('; ')}\n${linesOf(job, false)}${wait}`, byHand: byHand && byHand + wait };
}
