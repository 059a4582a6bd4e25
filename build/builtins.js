// An esbuild plugin that makes importing Node's own modules cheap, since a hook or a scan is over in a tenth of a second.

/** Each takes Node a millisecond or more to load, so that waits for the first use of one of its exports. */
const SLOW = 'child_process|crypto|net|readline|stream/consumers|timers/promises|tty|worker_threads';
/** esbuild would copy all the exports of these for each file that imports them. */
const COMMON = 'fs|os|path';

const namesIn = (path) => Object.keys(require(path)).filter((name) => /^[a-z]\w*$/i.test(name));

const SHIMS = {
  slow: (path) => `for (const name of ${JSON.stringify(namesIn(path))}) {
    Object.defineProperty(exports, name, { enumerable: true, get: () => require('${path}')[name] });
  }`,
  common: (path) => `const all = require('${path}');
    export default all;
    ${namesIn(path)
      .map((name) => `export const ${name} = /* @__PURE__ */ (() => all.${name})();`)
      .join('\n')}`,
};

module.exports = {
  name: 'builtins',
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(?:node:)?(?:${SLOW}|${COMMON})$`) }, ({ path, namespace, kind }) => {
      const name = path.replace('node:', '');
      const shim = SLOW.split('|').includes(name) ? 'slow' : kind === 'import-statement' && 'common';
      return shim && !(namespace in SHIMS) ? { path: `node:${name}`, namespace: shim } : { path, external: true };
    });
    for (const [namespace, contentsOf] of Object.entries(SHIMS)) {
      build.onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: contentsOf(path) }));
    }
  },
};
