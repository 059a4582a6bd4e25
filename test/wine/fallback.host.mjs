// The PowerShell fallback's real scripts, run by PowerShell 7 in constrained language mode on real Linux processes.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { defineContract, FALLBACK_LACKS } from '../platform/contract/index.mjs';
import { createStage, isAlive } from '../platform/fixtures/stage.mjs';

const { createFallbackPlatform } = createRequire(import.meta.url)(process.env.TEST_BACK_END);
const rig = (name) => fileURLToPath(new URL(`rig/${name}`, import.meta.url));

const stage = createStage();
after(stage.close);
const powershell = stage.write(
  'powershell',
  `#!/bin/sh
  export MOCK_SCRIPT="$5" HOME='${stage.folder}' POWERSHELL_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
  exec '${process.env.TEST_PWSH}' "$1" "$2" "$3" "$4" ". '${rig('mock-cim.ps1')}'"`,
);
const createPlatform = () => createFallbackPlatform('Blocked', { powershell, netstat: rig('mock-netstat.sh') });

defineContract({ test, createPlatform, lacks: FALLBACK_LACKS });

test("refuses another user's process in the same logon session", async () => {
  const platform = createPlatform();
  const { pid } = await stage.start({ env: { MOCK_OWNER: 'guest' } });
  const target = (await platform.list()).processes.find((info) => info.pid === pid);
  assert.deepEqual(await platform.signal([target], 'SIGKILL'), ['denied']);
  assert.ok(isAlive(pid));
});
