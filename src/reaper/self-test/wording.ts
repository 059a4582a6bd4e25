// The first and last lines of a result, which is meant to be pasted into a bug report.
import os from 'node:os';
import type { Check } from '../../platform/types';

export const describeInstall = (): string =>
  `Orphan Reaper ${PRODUCT_VERSION} on ${process.platform}, Node ${process.versions.node} (${process.arch}, system ${os.release()})`;

export const concludeSelfTest = (checks: readonly Check[]): string =>
  checks.some(({ status }) => status === 'failed')
    ? 'The self-test failed. Paste this into a bug report: it names none of your own processes.'
    : 'The self-test passed.';
