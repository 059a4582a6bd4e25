// The half of measure.mjs that runs inside the extension host.
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');

const SETTLE_MS = 10_000;
const { executeCommand } = vscode.commands;

/** The time that this thread has spent ready to run, but waiting for a core. */
const queuedMs = () => fs.readFileSync('/proc/thread-self/schedstat', 'utf8').split(' ')[1] / 1e6;

/** The longest gap between two ticks of a 1 ms timer: as it was, and without what other programs took. */
async function longestGap(work) {
  const longest = { raw: 0, own: 0 };
  let last = { at: performance.now(), queued: queuedMs() };
  const timer = setInterval(() => {
    const now = { at: performance.now(), queued: queuedMs() };
    longest.raw = Math.max(longest.raw, now.at - last.at);
    longest.own = Math.max(longest.own, now.at - last.at - (now.queued - last.queued));
    last = now;
  }, 1);
  await work();
  clearInterval(timer);
  return longest;
}

async function cpuPercent(seconds) {
  if (seconds === 0) return undefined;
  const before = process.cpuUsage();
  await sleep(seconds * 1000);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / (seconds * 10_000);
}

exports.run = async () => {
  const { resultFile, scans, idleSeconds } = JSON.parse(process.env.EDITOR_RUN);
  await sleep(SETTLE_MS);
  const baselineBlockMs = (await longestGap(() => sleep(3000))).own;

  const began = performance.now();
  const { started, tree } = await vscode.extensions.getExtension('orphan-reaper.orphan-reaper').activate();
  const activationMs = performance.now() - began;

  const { own: longestBlockMs, raw: longestDelayMs } = await longestGap(async () => {
    await started;
    await executeCommand('orphanReaper.orphans.focus');
    for (let scan = 0; scan < scans; scan++) await executeCommand('orphanReaper.refresh');
  });
  if (tree.getChildren().some(({ id }) => id === 'failure')) throw new Error('The scan failed');

  // Up to half a minute after the start-up and the scans above, V8 compacts the host's heap once.
  if (idleSeconds > 0) await sleep(6 * SETTLE_MS);
  const visibleCpuPercent = await cpuPercent(idleSeconds);
  const after = async (command) => {
    await executeCommand(command);
    await sleep(SETTLE_MS);
    return cpuPercent(idleSeconds / 2);
  };
  const exploringCpuPercent = idleSeconds > 0 ? await after('orphanReaper.openProcessExplorer') : undefined;
  await executeCommand('workbench.action.closeAllEditors');
  const idleCpuPercent = idleSeconds > 0 ? await after('workbench.action.closeSidebar') : undefined;
  // Last, because a host that has just started is busy with itself.
  await require('./dist/extension.js').deactivate();
  const baselineCpuPercent = await cpuPercent(idleSeconds / 2);
  const result = {
    activationMs,
    longestBlockMs,
    longestDelayMs,
    baselineBlockMs,
    idleCpuPercent,
    visibleCpuPercent,
    exploringCpuPercent,
    baselineCpuPercent,
  };
  fs.writeFileSync(resultFile, JSON.stringify(result));
};
