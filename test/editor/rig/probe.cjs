// The half of measure.mjs that runs inside the extension host.
const fs = require('node:fs');
const { monitorEventLoopDelay } = require('node:perf_hooks');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');

const SETTLE_MS = 10_000;
const { executeCommand } = vscode.commands;

async function longestBlock(work) {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await work();
  delays.disable();
  return delays.max / 1e6;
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
  const baselineBlockMs = await longestBlock(() => sleep(3000));
  const baselineCpuPercent = await cpuPercent(Math.min(30, idleSeconds));

  const began = performance.now();
  const { started, tree } = await vscode.extensions.getExtension('orphan-reaper.orphan-reaper').activate();
  const activationMs = performance.now() - began;

  const longestBlockMs = await longestBlock(async () => {
    await started;
    await executeCommand('orphanReaper.orphans.focus');
    for (let scan = 0; scan < scans; scan++) await executeCommand('orphanReaper.refresh');
  });
  if (tree.getChildren().some(({ id }) => id === 'failure')) throw new Error('The scan failed');

  await executeCommand('workbench.action.closeSidebar');
  if (idleSeconds > 0) await sleep(SETTLE_MS);
  const idleCpuPercent = await cpuPercent(idleSeconds);
  const result = { activationMs, longestBlockMs, baselineBlockMs, idleCpuPercent, baselineCpuPercent };
  fs.writeFileSync(resultFile, JSON.stringify(result));
};
