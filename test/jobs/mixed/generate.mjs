// Jobs as plain data, made from a seed. A job is a chain of parts, each of which feeds the next through a link.
import fc from 'fast-check';
import { ENDINGS, FOLDERS, SPACES } from './circumstances.mjs';

/** Repeat a value to make it more likely. */
const oneOf = (...values) => fc.constantFrom(...values);
const times = (count, value) => Array(count).fill(value);
const record = (fields) => fc.record(fields, { noNullPrototype: true });

const manner = oneOf(...times(6, 'plain'), 'nohup', 'nohup', 'setsid', 'trap', 'protected', 'other user', 'other user');
const worker = record({ program: oneOf('worker', 'worker', 'stubborn'), manner });
const filter = record({ program: oneOf('cat', 'grep', 'tee', 'mcp'), manner });
const tail = record({ program: oneOf('tail'), manner });

const stream = record({
  kind: oneOf('pipe', 'pipe', 'fifo'),
  from: oneOf(1, 1, 2, 3, 5, 40),
  to: oneOf(0, 0, 0, 4, 7, 41),
});
const connection = record({ kind: oneOf('tcp', 'unix', 'terminal') });

const chain = record({
  parts: fc
    .tuple(worker, fc.array(fc.oneof(worker, filter), { maxLength: 1 }), fc.oneof(worker, worker, filter, tail))
    .map((parts) => parts.flat()),
  links: fc.tuple(fc.oneof(stream, stream, connection), stream),
  // A second writer on the first link, as in `{ a & b; } | c`.
  twin: fc.option(manner, { freq: 2, nil: undefined }),
  // The end of the chain that the person started by hand, outside the session.
  byHand: oneOf(undefined, undefined, 'first', 'last'),
}).map(fitted);

const isWorker = ({ program }) => ['worker', 'stubborn'].includes(program);

/** Drops what the chosen programs and links cannot do: `cat` has only its standard streams, and a pipe needs one shell. */
function fitted({ parts: chosen, links: offered, twin, byHand }) {
  const parts = chosen.map((part) => ({ ...part }));
  const links = parts.slice(1).map((reader, index) => {
    const { kind, from, to } = offered[index];
    if (from === undefined) {
      if (!isWorker(reader)) reader.program = 'worker';
      return { kind };
    }
    return { kind, from: isWorker(parts[index]) ? from : 1, to: isWorker(reader) ? to : 0 };
  });
  if (byHand === 'first' && links[0].kind !== 'pipe') parts[0].manner = 'by hand';
  if (byHand === 'last' && links.at(-1).kind !== 'pipe') parts.at(-1).manner = 'by hand';
  const hasTwin = twin && links[0].from && parts[0].manner !== 'by hand';
  return { parts, links, ...(hasTwin && { twin }) };
}

const alone = (programs, manners, more) =>
  record({ parts: fc.tuple(record({ program: oneOf(...programs), manner: manners })), links: oneOf([]), ...more });
const plain = oneOf('plain');

const bodies = fc.oneof(
  { weight: 10, arbitrary: chain },
  { weight: 2, arbitrary: alone(['xeyes', 'xterm'], plain, { display: oneOf('local', 'local', 'tcp') }) },
  { weight: 3, arbitrary: alone(['server', 'server', 'worker'], fc.oneof(plain, manner)) },
  // Its launcher has exited, and took the other ends of its input and output with it.
  {
    weight: 3,
    arbitrary: alone(['mcp', 'configured', 'namesake', 'namesake'], plain, {
      isStranded: oneOf(true),
      shellWaits: oneOf(false),
    }),
  },
);

const circumstances = record({
  ending: oneOf(...Object.keys(ENDINGS), ...times(8, 'crash'), ...times(2, 'exit')),
  isHooked: oneOf(true, ...times(7, false)),
  shellWaits: fc.boolean(),
  folder: oneOf(...Object.keys(FOLDERS), 'kept', 'kept'),
  space: oneOf(...Object.keys(SPACES), ...times(7, 'host')),
});

/** Nothing in another network namespace can reach this one's ports. */
const isPossible = ({ space, display, links, parts }) =>
  space !== 'network' ||
  !(display === 'tcp' || (links[0]?.kind === 'tcp' && parts.some(({ manner }) => manner === 'by hand')));

const jobs = fc
  .tuple(bodies, circumstances)
  .map(([body, around]) => ({ ...around, ...body }))
  .filter(isPossible);

/** What the jobs of one batch share: whether their user is root, and whether `reapLeftoversAfter` is set. */
const SETTINGS = [
  { isRoot: false, expires: false },
  { isRoot: true, expires: false },
  { isRoot: false, expires: true },
  { isRoot: true, expires: false },
  { isRoot: false, expires: false },
  { isRoot: true, expires: true },
];
const BATCH_SIZE = 63;

export function generateBatches(seed, count) {
  const all = fc.sample(jobs, { seed, numRuns: count, unbiased: true });
  return Array.from({ length: Math.ceil(count / BATCH_SIZE) }, (_, index) =>
    all
      .slice(index * BATCH_SIZE, (index + 1) * BATCH_SIZE)
      .map((job) => ({ ...SETTINGS[index % SETTINGS.length], ...job })),
  );
}
