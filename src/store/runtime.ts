// The copy of the command line that hooks and the scheduler run. An extension's own folder changes with every update.
import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import isBefore from 'semver/functions/lt';
import * as v from 'valibot';
import { withLock } from '../files/lock';
import { tryReadText } from '../files/read';
import { readRecord } from '../files/versioned';
import { replaceFile } from '../files/write';
import type { Paths } from './paths';
import { copyBuild, pruneCopies, readBuild } from './runtime-copy';
import { batchLauncher, shellLauncher } from './runtime-launchers';

export interface RuntimeSource {
  /** The folder that holds the built cli.js. */
  distFolder: string;
  /** Node, or an editor's Electron. */
  execPath: string;
  /** The version of what is in `distFolder`; by default this program's. */
  version?: string;
}

export interface Launcher {
  sh: string;
  /** Written on Windows only. */
  cmd: string;
}

/** Paths that stay the same across updates. */
export interface Runtime {
  folder: string;
  cli: Launcher;
  hook: Launcher;
}

const FORMAT = 1;
const MAX_EXECUTABLES = 3;

const Installed = v.object({
  version: v.pipe(v.string(), v.regex(/^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/)),
  digest: v.string(),
  copy: v.string(),
  executables: v.array(v.string()),
});
export type InstalledRuntime = v.InferOutput<typeof Installed>;

/** Where the launchers are, or would be. */
export function runtimePaths(paths: Paths): Runtime {
  const folder = path.join(paths.data, 'runtime');
  const launcher = (name: string): Launcher => ({ sh: path.join(folder, name), cmd: path.join(folder, `${name}.cmd`) });
  return { folder, cli: launcher('orphan-reaper'), hook: launcher('orphan-reaper-hook') };
}

/** Installs, updates or repairs the copy, and writes nothing when it is current. An older version never replaces it. */
export async function installRuntime(paths: Paths, source: RuntimeSource): Promise<Runtime> {
  const runtime = runtimePaths(paths);
  await withLock(recordFile(paths), () => update(paths, source));
  return runtime;
}

/** Updates the copy if there is one. */
export async function refreshRuntime(paths: Paths, source: RuntimeSource): Promise<void> {
  if (existsSync(recordFile(paths))) await installRuntime(paths, source);
}

/** Costs one small read unless this is a later version than the copy. */
export async function renewOlderRuntime(paths: Paths, source: RuntimeSource): Promise<void> {
  const installed = readRuntime(paths);
  if (installed && isBefore(installed.version, source.version ?? PRODUCT_VERSION)) await installRuntime(paths, source);
}

/** Only for when neither hooks nor the scheduled sweep are left to use it. */
export async function removeRuntime(paths: Paths): Promise<void> {
  await fs.rm(runtimePaths(paths).folder, { recursive: true, force: true, maxRetries: 5 });
}

/** The installed copy, with those of its executables that still exist; undefined if it is missing or damaged. */
export function readRuntime(paths: Paths): InstalledRuntime | undefined {
  const stored = readRecord(recordFile(paths), FORMAT, Installed);
  if (!stored || !existsSync(path.join(copiesFolder(paths), stored.copy, 'cli.js'))) return undefined;
  return { ...stored, executables: stored.executables.filter((file) => existsSync(file)) };
}

const recordFile = (paths: Paths): string => path.join(runtimePaths(paths).folder, 'runtime.json');

const copiesFolder = (paths: Paths): string => path.join(runtimePaths(paths).folder, 'copies');

async function update(paths: Paths, source: RuntimeSource): Promise<void> {
  const { distFolder, version = PRODUCT_VERSION } = source;
  // snapd deletes a revision's folder some updates later, and keeps a link to the one in use.
  const execPath = source.execPath.replace(/^((?:\/var\/lib\/snapd)?\/snap\/[^/]+)\/x?\d+\//, '$1/current/');
  const old = readRuntime(paths);
  const build = await readBuild(distFolder);
  const isOlder = old !== undefined && isBefore(version, old.version);
  const current =
    old && (isOlder || (old.version === version && old.digest === build.digest))
      ? old
      : { version, digest: build.digest, copy: await copyBuild(build, copiesFolder(paths), version) };
  const known = old?.executables ?? [];
  const executables = known.includes(execPath) ? known : [execPath, ...known].slice(0, MAX_EXECUTABLES);

  writeLaunchers(paths, current.copy, executables);
  writeIfChanged(recordFile(paths), `${JSON.stringify({ format: FORMAT, ...current, executables })}\n`, 0o600);
  // The previous copy stays, since a launcher that was read a moment ago may be about to start it.
  if (current !== old) await pruneCopies(copiesFolder(paths), [current.copy, old?.copy]);
}

function writeLaunchers(paths: Paths, copy: string, executables: string[]): void {
  const runtime = runtimePaths(paths);
  for (const name of ['cli', 'hook'] as const) {
    const script = path.join(copiesFolder(paths), copy, `${name}.js`);
    const gate = name === 'hook' ? path.join(path.dirname(script), 'hook-gate.sh') : undefined;
    const launch = { folder: runtime.folder, script, executables, gate, isHook: name === 'hook' };
    writeIfChanged(runtime[name].sh, shellLauncher(launch), 0o700);
    if (process.platform === 'win32') writeIfChanged(runtime[name].cmd, batchLauncher(launch), 0o700);
  }
}

function writeIfChanged(file: string, text: string, mode: number): void {
  if (tryReadText(file) !== text) replaceFile(file, text, mode);
}
