import fs from 'node:fs';
import { expect, test } from 'vitest';

const root = new URL('../../', import.meta.url);
const read = (file) => fs.readFileSync(new URL(file, root), 'utf8');
const { contributes, icon } = JSON.parse(read('package.json'));
const commands = contributes.commands.map(({ command }) => command);
const settings = contributes.configuration.properties;

test('no setting can be set by a workspace', () => {
  for (const { scope } of Object.values(settings)) expect(['machine', 'application']).toContain(scope);
});

test('menus and links name commands that exist', () => {
  const named = [...JSON.stringify(contributes).matchAll(/command(?:":"|:)(orphanReaper[\w.]+)/g)].map(([, id]) => id);
  expect(named.filter((id) => !commands.includes(id))).toEqual(['orphanReaper.orphans.focus']);
});

test('its files exist', () => {
  const files = [icon, ...JSON.stringify(contributes).match(/media\/[^"]+/g)];
  expect(files.filter((file) => !fs.existsSync(new URL(file, root)))).toEqual([]);
});

test('the manual has every command and setting', () => {
  const manual = read('docs/reference.md');
  const names = [...commands, ...Object.keys(settings)].map((id) => id.replace('orphanReaper.', ''));
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
