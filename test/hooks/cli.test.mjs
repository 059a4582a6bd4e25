import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createScene } from './fake-agent.mjs';

test('with no agent named, each that is there is connected, though another cannot be', async () => {
  const { cli } = await createScene();
  await expect(cli('hooks', 'install')).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Name the agent/),
  });
  await expect(cli('hooks', 'install', 'vim')).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/claude, codex/),
  });
  for (const name of ['.claude', '.codex']) fs.mkdirSync(path.join(os.homedir(), name));
  fs.writeFileSync(path.join(os.homedir(), '.claude', 'settings.json'), '{ oops');

  await expect(cli('hooks', 'install')).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/settings\.json, line 1/),
    stdout: expect.stringMatching(/^Codex is connected .* trust the new hooks/),
  });
  expect((await cli('hooks')).stdout).toMatch(/Claude Code +unreadable[^]*Codex +connected[^]*Gemini CLI +not found/);
  const { stdout } = await cli('hooks', 'uninstall', 'codex', '--json');
  expect(JSON.parse(stdout)).toMatchObject({ format: 1, agents: [{ agent: 'codex', state: 'absent' }] });
});
