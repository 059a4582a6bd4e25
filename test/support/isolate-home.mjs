// Runs before every test file. Gives it a scratch home and a scope of its own, so that neither the code under test nor
// any child process can reach a real config, agent folder or orphan.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';

const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'reaper-test-')));
const INHERITED =
  /^(CLAUDE|CODEX|GEMINI|AI_AGENT|ORPHAN_REAPER|XDG_|VSCODE|TMUX|STY$|ZELLIJ|TERM_PROGRAM|DBUS_|DOCKER_|CONTAINER_|PM2_|_$)/;

for (const name of Object.keys(process.env)) if (INHERITED.test(name)) delete process.env[name];
Object.assign(process.env, {
  HOME: home,
  USERPROFILE: home,
  APPDATA: path.join(home, 'AppData', 'Roaming'),
  LOCALAPPDATA: path.join(home, 'AppData', 'Local'),
  ORPHAN_REAPER_HOME: path.join(home, 'reaper'),
  ORPHAN_REAPER_SCOPE: randomUUID(),
});

afterAll(() => fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
