// Writes the licence notice of every package that the steps before this one have bundled.
const fs = require('node:fs');
const path = require('node:path');
const { source: prices } = require('../../src/reaper/subagents/newer-prices.json');

/** It is shipped beside the bundles, with its makers' Windows binaries. */
const UNBUNDLED = ['node_modules/koffi'];

module.exports = ({ root, dist, inputs }) => {
  const folders = [...inputs].flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  const mit = fs.readFileSync(path.join(root, 'LICENSE'), 'utf8').replace(/^[^]*?(?=Permission is)/, '');

  /** A package that ships no licence file gets the standard text, in its author's name. */
  function noticeOf({ name, version, license, author }, files = []) {
    const holder = author?.name ?? author?.replace(/ *[<(].*/, '');
    if (files.length === 0 && (license !== 'MIT' || !holder)) {
      throw new Error(`${name} has no licence text to pass on.`);
    }
    const texts = files.map((file) => fs.readFileSync(file, 'utf8').trim());
    return [
      `${name} ${version} (${license})`,
      ...(files.length > 0 ? texts : [`Copyright (c) ${holder}`, mit.trim()]),
    ].join('\n\n');
  }
  const notices = [...new Set([...folders, ...UNBUNDLED])].map((relative) => {
    const folder = path.resolve(root, relative);
    const files = fs.readdirSync(folder).filter((name) => /^(?:licen[cs]e|notice|copying)/i.test(name));
    return noticeOf(
      require(path.join(folder, 'package.json')),
      files.map((name) => path.join(folder, name)),
    );
  });
  const all = [...new Set([...notices, noticeOf(prices)])].sort();
  const text = ['Orphan Reaper includes code or data from these packages.', ...all].join(`\n\n${'-'.repeat(80)}\n\n`);
  fs.writeFileSync(path.join(dist, 'THIRD-PARTY-NOTICES.txt'), `${text}\n`);
};
