import fs from 'node:fs';
import path from 'node:path';
import { writePrivate } from '../files/write';
import { findBlindSpot } from '../platform/confinement';
import { check } from '../platform/portable/check';
import type { Check } from '../platform/types';
import { loadConfig } from '../store/config';
import { readSessions } from '../store/sessions';
import { count } from '../text/format';
import type { Context } from './context';
import { SCOPE_MARKER } from './judge/variables';
import { CONFIG_CHECK } from './wording';

/** What works on this machine. */
export async function diagnose(context: Context): Promise<Check[]> {
  const { platform, paths, env } = context;
  const listing = platform.list();
  const checks = await Promise.all([
    check(CONFIG_CHECK, 'failed', 'Nothing is ended until it is mended.', () => {
      const { autoReap } = loadConfig(paths);
      return `${paths.config}${fs.existsSync(paths.config) ? '' : ' (none yet, so the defaults apply)'}; automatic sweeps are ${autoReap ? 'on' : 'paused'}`;
    }),
    check('State folder', 'limited', 'Sessions and history are not recorded.', () => {
      const probe = path.join(paths.state, `probe-${process.pid}`);
      writePrivate(probe, 'x');
      fs.rmSync(probe);
      return paths.state;
    }),
    check('Process list', 'failed', 'Nothing can be found or ended.', async () =>
      count((await listing).processes.length, 'process', 'processes'),
    ),
    check('Session records', 'limited', 'What those sessions left is only listed.', async () => {
      const warnings: string[] = [];
      const sessions = readSessions(paths, (await listing).clock, warnings);
      if (warnings.length > 0) throw new Error(warnings.join('; '));
      return count(sessions.length, 'record');
    }),
  ]);
  const blindSpot = findBlindSpot(env);
  if (blindSpot) checks.push({ name: 'Sandbox', status: 'limited', detail: blindSpot });
  if (env[SCOPE_MARKER]) {
    checks.push({
      name: 'Scope',
      status: 'limited',
      detail: `${SCOPE_MARKER} is set, so only processes with the same value are judged.`,
    });
  }
  const engines = Promise.resolve(paths)
    .then(loadConfig)
    .then(async ({ containers }) =>
      containers ? (await import('./held/containers/listing')).diagnoseEngines(context) : [],
    )
    .catch(() => []);
  return [...checks, ...(await platform.diagnose()), ...(await engines)];
}
