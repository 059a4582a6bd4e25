// Lists the orphans in a folder, and with --yes ends them: node end-orphans.mjs FOLDER [--yes]
import { createReaper } from 'orphan-reaper';

const [folder, yes] = process.argv.slice(2);
const reaper = createReaper();
const { findings } = await reaper.scan();
const orphans = findings.filter(({ ownerless, processes }) => ownerless && processes[0].cwd === folder);
for (const { name, reasons } of orphans) console.log(`${name}: ${reasons.join('. ')}`);
const targets = orphans.map(({ id }) => ({ kind: 'process', id }));
await reaper.end(targets, { ask: async () => yes === '--yes', reason: 'Its task is over' });
