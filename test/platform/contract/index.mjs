// What every back end must do, shown on real processes. It takes its runner's `test`, since Vitest does not run under Wine.
import { createStage } from '../fixtures/stage.mjs';
import { inspectionContract } from './inspection.mjs';
import { listingContract } from './listing.mjs';
import { signalContract } from './signals.mjs';

export const WINDOWS_LACKS = ['streams', 'unixSockets', 'stop'];
export const FALLBACK_LACKS = [...WINDOWS_LACKS, 'peers', 'origin', 'cpu'];

/**
 * `lacks` names the optional facts that this back end never offers: `origin` (environment and working folder),
 * `streams`, `peers`, `unixSockets`, `ipv6`, `stop`, `cpu`, `unicode`. Everything else is required.
 */
export function defineContract({ test, createPlatform, lacks = [] }) {
  const define = (title, needs, body) => {
    if (needs.some((fact) => lacks.includes(fact))) return;
    test(title, async () => {
      const platform = createPlatform();
      const stage = createStage();
      const find = async ({ pid }) => (await platform.list()).processes.find((info) => info.pid === pid);
      try {
        await body({ platform, stage, find });
      } finally {
        await stage.close();
      }
    });
  };
  for (const contract of [listingContract, inspectionContract, signalContract]) contract(define);
}
