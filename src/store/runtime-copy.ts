// Copies of the built command line. Each has a folder of its own, since Windows cannot overwrite a loaded addon.
import { createHash } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';

const COMMAND_LINE_PART = /^(cli\.js|prices\.js|hook.*\.(js|sh)|node_modules|vendor)$/;

export interface Build {
  folder: string;
  parts: string[];
  /** Tells two builds of one version apart. */
  digest: string;
}

export async function readBuild(folder: string): Promise<Build> {
  const parts = (await fs.readdir(folder)).filter((name) => COMMAND_LINE_PART.test(name)).sort();
  if (!parts.includes('cli.js')) throw new Error(`${folder} holds no cli.js to install`);
  const hash = createHash('sha256').update(parts.join());
  for (const part of parts) if (/\.(js|sh)$/.test(part)) hash.update(await fs.readFile(path.join(folder, part)));
  return { folder, parts, digest: hash.digest('hex') };
}

/** Returns the new copy's name in `copies`. */
export async function copyBuild(build: Build, copies: string, version: string): Promise<string> {
  await fs.mkdir(copies, { recursive: true, mode: 0o700 });
  const copy = await fs.mkdtemp(path.join(copies, `${version}-`));
  try {
    for (const part of build.parts) {
      await fs.cp(path.join(build.folder, part), path.join(copy, part), { recursive: true, dereference: true });
    }
    // Otherwise a package.json further up, such as one in the home folder, could make Node load these as ES modules.
    await fs.writeFile(path.join(copy, 'package.json'), '{ "type": "commonjs" }\n');
  } catch (error) {
    await fs.rm(copy, { recursive: true, force: true });
    throw error;
  }
  return path.basename(copy);
}

/** A copy that Windows holds open stays until the next update. */
export async function pruneCopies(copies: string, keep: readonly (string | undefined)[]): Promise<void> {
  const old = (await fs.readdir(copies)).filter((name) => !keep.includes(name));
  await Promise.allSettled(old.map((name) => fs.rm(path.join(copies, name), { recursive: true, force: true })));
}
