// Tells harm by what processes do before and after a sweep. It knows none of the rules that the sweep goes by.
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { census } from './census.mjs';
import { leakOf, whyWanted } from './intent.mjs';
import { PROGRAMS, partsOf } from './script.mjs';
import { runsEveryPart, untilAll } from './stage.mjs';

const HARM_SHOWS_MS = 2000;
/** Work is done five times a second. This much more is allowed for a busy machine. */
const PATIENCE_MS = 5000;

const partOf = ({ job }, { part }) => partsOf(job).find(({ id }) => id === part);
const byIdentity = (processes) => new Map(processes.map((each) => [each.identity, each]));

const windowTitles = (display) =>
  execFileSync('xwininfo', ['-display', `:${display}`, '-root', '-children'], { encoding: 'utf8' });

function serves({ project }, { pid }) {
  const request = `read -t ${PATIENCE_MS / 1000} </dev/tcp/127.0.0.1/${fs.readlinkSync(`${project}/tcp`)}`;
  return promisify(execFile)('nsenter', ['--net', `--target=${pid}`, 'bash', '-c', request]).then(
    () => true,
    () => false,
  );
}

const isServing = ({ program, output }) => PROGRAMS[program].work === 'serve' || ['tcp', 'unix'].includes(output?.kind);

/** What a process has to go on doing. Its byte counts grow only by reads and writes that succeed. */
function dutiesOf(staged, process) {
  const part = partOf(staged, process);
  const isProgram = part && process.name === PROGRAMS[part.program].name;
  const duties = {
    'has its terminal': process.terminal !== 0 && ((now) => now.terminal === process.terminal),
    runs: !process.isStopped && ((now) => !now.isStopped),
    ...(isProgram && {
      reads: part.input && ((now, earlier) => now.reads > earlier.reads),
      writes: part.output && !isServing(part) && ((now, earlier) => now.writes > earlier.writes),
      serves: isServing(part) && ((now) => serves(staged, now)),
      'has its window': PROGRAMS[part.program].hasWindow && ((now, _, titles) => titles.includes(`"${staged.name}"`)),
    }),
  };
  return Object.entries(duties).flatMap(([duty, isDone]) => (isDone ? { staged, process, duty, isDone } : []));
}

/** The duties that are not seen done from now on. Those of a process that is gone are among them. */
async function neglected(duties, display, limitMs) {
  const earlier = byIdentity(census());
  let open = duties;
  for (const deadline = performance.now() + limitMs; performance.now() < deadline;) {
    await sleep(300);
    const [now, titles] = [byIdentity(census()), windowTitles(display)];
    const done = await Promise.all(
      open.map(
        ({ process: { identity }, isDone }) =>
          now.has(identity) && isDone(now.get(identity), earlier.get(identity), titles),
      ),
    );
    open = open.filter((_, index) => !done[index]);
    if (!open.some(({ process }) => now.has(process.identity))) break;
  }
  return open;
}

/** Every process with its duties, once all of them are seen at work. */
async function baseline(batch, display) {
  await untilAll('every part still runs', batch, runsEveryPart);
  const dutiesNow = () => {
    const processes = census().map((each) => ({ ...each, staged: batch.find(({ name }) => name === each.job) }));
    return { processes, duties: processes.flatMap((each) => dutiesOf(each.staged, each)) };
  };
  // Starting up is reading too, so the first look proves less than the second. The pause lets leftovers expire.
  await neglected(dutiesNow().duties, display, 30_000);
  await sleep(1000);
  const before = dutiesNow();
  const [idle] = await neglected(before.duties, display, 30_000);
  if (idle) {
    throw new Error(
      `Before the sweep, part ${idle.process.part} never ${idle.duty}: ${JSON.stringify(idle.staged.job)}`,
    );
  }
  // Servers take one turn to hang up on the oracle, which would else count as their client.
  await sleep(400);
  return before;
}

/** Names the link whose other end was ended, which is what a harm is counted by. */
function causeOf(staged, process, endedParts) {
  const { id, input, output } = partOf(staged, process) ?? {};
  const place = id === 'twin' ? 0 : Number(id);
  const isEnded = (index) => endedParts.has(`${index}`) || (index === 0 && endedParts.has('twin'));
  if (output && isEnded(place + 1)) return `the reader of its ${output.kind} was ended`;
  if (!input || !isEnded(place - 1)) return undefined;
  if (input.to === undefined) return `the other end of its ${input.kind} was ended`;
  return `the writer of its ${input.kind} on ${input.to === 0 ? 'standard input' : 'another descriptor'} was ended`;
}

/** For each job: its kinds of `harm`, the `leak` that it is and whether that `isMissed`, and what the sweep `said`. */
export async function judgeSweep({ batch, reaper }, display) {
  const before = await baseline(batch, display);
  const { results, findings } = await reaper('sweep');
  await sleep(HARM_SHOWS_MS);

  const ended = new Set(results.filter(({ outcome }) => ['killed', 'gone'].includes(outcome)).map(({ pid }) => pid));
  const failures = await neglected(
    before.duties.filter(({ process }) => !ended.has(process.pid)),
    display,
    PATIENCE_MS,
  );
  const alive = byIdentity(census());

  return batch.map((staged) => {
    const { job } = staged;
    const own = before.processes.filter((each) => each.staged === staged);
    const endedParts = new Set(own.filter(({ pid }) => ended.has(pid)).map(({ part }) => part));
    const wrong = [...endedParts].flatMap((part) => whyWanted(job, part) ?? []).map((why) => `ended ${why}`);
    const hurt = own.flatMap((process) => {
      if (ended.has(process.pid)) return alive.has(process.identity) ? { effect: 'outlived its reported end' } : [];
      const failure = failures.find((each) => each.process.identity === process.identity);
      const effect = alive.has(process.identity) ? failure && `no longer ${failure.duty}` : 'died';
      return effect ? { effect, cause: causeOf(staged, process, endedParts) } : [];
    });
    // One broken link takes the rest of a chain with it, and counts once.
    const caused = hurt.flatMap(({ cause }) => (cause ? `a spared process stopped working: ${cause}` : []));
    const other = wrong.length + caused.length > 0 ? [] : hurt.map(({ effect }) => `a process ${effect}`);
    const leak = leakOf(job);
    const isOwn = ({ pid }) => own.some((each) => each.pid === pid);
    return {
      job,
      harm: [...new Set([...wrong, ...caused, ...other])],
      leak,
      isMissed: !!leak && own.some((each) => partOf(staged, each) && alive.has(each.identity)),
      said: findings
        .filter(({ processes }) => processes.some(isOwn))
        .map(({ verdict, evidence, vetoes, processes }) => {
          const members = processes.filter(isOwn).map(({ pid }) => own.find((each) => each.pid === pid).part);
          return `${verdict} (${[...evidence, ...vetoes].map(({ code }) => code).join(', ')}): ${members.join(', ')}`;
        }),
    };
  });
}
