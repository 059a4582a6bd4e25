// What each install found and made, so that uninstalling can put things back.
import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { readRecord, writeRecord } from '../../files/versioned';
import type { Paths } from '../../store/paths';

const FORMAT = 1;

const receipt = v.looseObject({
  agent: v.string(),
  /** The agent's folder, which a variable can move. */
  folder: v.string(),
  by: v.picklist(['cli', 'extension']),
  /** The files and folders that did not exist. */
  created: v.array(v.string()),
  /** The settings' lists and objects that were there, empty. */
  kept: v.array(v.string()),
  /** The settings file's text, where it was only white space. */
  blank: v.optional(v.string()),
  /** Of the /check file as it was written. */
  commandDigest: v.optional(v.string()),
  /** The folder of the extension in each editor that has run it. */
  extensions: v.optional(v.array(v.string())),
});

export type Receipt = v.InferOutput<typeof receipt>;

export const receiptsFile = (paths: Paths): string => path.join(paths.state, 'hooks.json');

export const readReceipts = (paths: Paths): Receipt[] =>
  readRecord(receiptsFile(paths), FORMAT, v.object({ installs: v.array(receipt) }))?.installs ?? [];

export function findReceipt(paths: Paths, agent: string, folder: string): Receipt | undefined {
  return readReceipts(paths).find((each) => each.agent === agent && each.folder === folder);
}

/** Replaces the receipt for an agent's folder, or removes it. Call it under the file's lock. */
export function setReceipt(paths: Paths, agent: string, folder: string, next?: Receipt): void {
  const others = readReceipts(paths).filter((each) => each.agent !== agent || each.folder !== folder);
  const installs = next ? [...others, next] : others;
  if (installs.length === 0) fs.rmSync(receiptsFile(paths), { force: true });
  else writeRecord(receiptsFile(paths), FORMAT, { installs });
}
