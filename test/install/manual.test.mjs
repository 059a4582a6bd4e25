import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { REASONS_TO_END, REASONS_TO_LIST } from '../../src/reaper/judge/reasons';
import { VETOES } from '../../src/reaper/judge/vetoes';
import { configSchema } from '../../src/store/config-schema';
import { ROOT } from '../support/load-source.mjs';

const read = (file) => fs.readFileSync(path.resolve(ROOT, file), 'utf8');
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

test('every link in the manual leads to a file, and to a heading in it', () => {
  const pages = fs.readdirSync(path.join(ROOT, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'));
  const broken = ['README.md', ...pages.map((name) => path.join('docs', name))].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = path.join(ROOT, file ? path.join(path.dirname(page), file) : page);
      const anchors = () => [...read(target).matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));
      return fs.existsSync(target) && (!anchor || anchors().includes(anchor)) ? [] : `${page} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test('the reference has every code and config key', () => {
  const names = Object.keys({ ...REASONS_TO_END, ...REASONS_TO_LIST, ...VETOES, ...configSchema.entries }).filter(
    (name) => !['$schema', 'format'].includes(name),
  );
  expect(names.filter((name) => !read('docs/reference.md').includes(`\`${name}`))).toEqual([]);
});
