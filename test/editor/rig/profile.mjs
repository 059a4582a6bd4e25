import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { kill, processesWith } from '../../real-agents/rig/processes.mjs';

const INHERITED = /^(CLAUDE|CODEX|GEMINI|AI_AGENT|ORPHAN_REAPER|XDG_|VSCODE|ELECTRON|TMUX|STY$|TERM_PROGRAM|DBUS_|_$)/;

const QUIET = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'workbench.reduceMotion': 'on',
  'editor.minimap.enabled': false,
  'remote.autoForwardPorts': false,
  // Otherwise a remote extension host walks /proc without pause, looking for ports.
  'remote.autoForwardPortsSource': 'output',
  'git.enabled': false,
  'extensions.autoCheckUpdates': false,
  'telemetry.telemetryLevel': 'off',
  'security.workspace.trust.startupPrompt': 'never',
  'terminal.integrated.gpuAcceleration': 'off',
  // Its toast would cover the window whenever a fixture's session exits.
  'orphanReaper.notifyOnLeftovers': false,
  // Native dialogs and menus cannot be clicked.
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'window.titleBarStyle': 'custom',
};

/** A clean editor profile with a scratch home, and a scope that confines its reaper to this profile's fixtures. */
export function createProfile(editor, { settings, rules } = {}) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'reaper-')));
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name))),
    HOME: home,
    USERPROFILE: home,
    APPDATA: path.join(home, 'AppData', 'Roaming'),
    LOCALAPPDATA: path.join(home, 'AppData', 'Local'),
    ORPHAN_REAPER_HOME: path.join(home, 'orphan-reaper'),
    ORPHAN_REAPER_SCOPE: randomUUID(),
  };
  const profile = {
    env,
    userData: path.join(home, 'data'),
    extensions: path.join(home, 'extensions'),
    workspace: path.join(home, 'shop'),
    remove() {
      // A server's terminals outlive it.
      if (process.platform === 'linux') {
        processesWith(`ORPHAN_REAPER_SCOPE=${env.ORPHAN_REAPER_SCOPE}`).forEach((info) => kill(info));
      }
      fs.rmSync(home, { recursive: true, force: true, maxRetries: 10 });
    },
  };
  fs.mkdirSync(profile.workspace);
  writeRules(env, rules);
  editor.writeSettings(profile, { ...QUIET, ...settings });
  return profile;
}

export const rulesFile = (env) => path.join(env.ORPHAN_REAPER_HOME, 'config.json');

/** The schedule is off unless a test says otherwise, or a run on Windows would install a real task. */
export function writeRules(env, rules) {
  fs.mkdirSync(env.ORPHAN_REAPER_HOME, { recursive: true });
  fs.writeFileSync(rulesFile(env), JSON.stringify({ minAge: '0s', schedule: { enabled: false }, ...rules }, null, 2));
}
