// Node 20 compiles a bundle anew at every start, which is a third of a hook's time. V8's own cache of the compiled code
// is kept beside the bundle: whoever can write there can change the bundle too, which is not so of the temporary folder.
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';

/** Like `require` for a bundle in the caller's own folder. Each `use` has a cache of the functions that it ran. */
export function requireCompiled(file: string, use: string, require: NodeJS.Require): unknown {
  const source = `(function (module, exports, require, __filename, __dirname) {${fs.readFileSync(file, 'utf8')}\n})`;
  // V8 itself checks only the source's length.
  const cache = `${file}.${use}-${Math.round(fs.statSync(file).ctimeMs)}-${process.arch}-${process.versions.v8}.cache`;
  const cachedData = fs.existsSync(cache) ? fs.readFileSync(cache) : undefined;
  const script = new vm.Script(source, { filename: file, cachedData });
  if (!cachedData || script.cachedDataRejected) process.once('exit', () => save(cache, script));
  const module = { exports: {} };
  const evaluate = script.runInThisContext() as (...args: unknown[]) => void;
  evaluate(module, module.exports, require, file, path.dirname(file));
  return module.exports;
}

function save(cache: string, script: vm.Script): void {
  const partial = `${cache}.${process.pid}.cache`;
  try {
    fs.writeFileSync(partial, script.createCachedData());
    fs.renameSync(partial, cache);
  } catch {
    // A folder that is not ours to write, or is full, only costs time.
  }
}
