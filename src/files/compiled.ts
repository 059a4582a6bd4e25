// Node 20 compiles a bundle anew at every start, which is a third of a hook's or a scan's time. V8's own cache of the
// compiled code is kept beside the bundle: whoever can write there can change the bundle too, which is not so of the
// temporary folder.
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import zlib from 'node:zlib';

/** V8 keeps only the functions that have run, so a cache is saved again now and then, with those that ran since. */
const RENEW_AFTER_MS = 3_600_000;
/** A worker thread is ended without an exit event. */
const SAVE_AFTER_MS = 10_000;
/** V8 crashes on a damaged cache, so each ends with its checksum. */
const SUM_BYTES = 4;

/**
 * Like `require`, for a bundle that is the text of `file` or is quoted in it. `require` must be that of a file in the
 * same folder. Each `use` has a cache of its own.
 */
export function requireCompiled(
  file: string,
  use: string,
  require: NodeJS.Require,
  text = fs.readFileSync(file, 'utf8'),
): unknown {
  // V8 itself checks only the source's length.
  const cache = `${file}.${use}-${Math.round(fs.statSync(file).ctimeMs)}-${process.arch}-${process.versions.v8}.cache`;
  const { cachedData, savedAt = 0 } = read(cache) ?? {};
  const source = `(function (module, exports, require, __filename, __dirname) {${text}\n})`;
  const script = new vm.Script(source, { filename: file, cachedData });
  if (script.cachedDataRejected || Date.now() - savedAt > RENEW_AFTER_MS) {
    const saveIt = () => save(cache, script);
    process.once('exit', saveIt);
    setTimeout(saveIt, SAVE_AFTER_MS).unref();
  }
  const module = { exports: {} };
  const evaluate = script.runInThisContext() as (...args: unknown[]) => void;
  evaluate(module, module.exports, require, file, path.dirname(file));
  return module.exports;
}

function read(cache: string): { cachedData: Buffer; savedAt: number } | undefined {
  try {
    const bytes = fs.readFileSync(cache);
    const cachedData = bytes.subarray(0, -SUM_BYTES);
    const isWhole = sumOf(cachedData).equals(bytes.subarray(-SUM_BYTES));
    return isWhole ? { cachedData, savedAt: fs.statSync(cache).mtimeMs } : undefined;
  } catch {
    // There is none yet, or it is another user's.
    return undefined;
  }
}

function save(cache: string, script: vm.Script): void {
  const partial = `${cache}.${process.pid}.cache`;
  try {
    // The file is opened first, so that a folder that is not ours to write costs no time.
    fs.writeFileSync(partial, '');
    const data = script.createCachedData();
    fs.writeFileSync(partial, Buffer.concat([data, sumOf(data)]));
    fs.renameSync(partial, cache);
  } catch {
    // Without a cache the next start is only slower.
    fs.rmSync(partial, { force: true });
  }
}

function sumOf(data: Buffer): Buffer {
  const sum = Buffer.alloc(SUM_BYTES);
  sum.writeUInt32BE(zlib.crc32(data));
  return sum;
}
