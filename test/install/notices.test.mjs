import fs from 'node:fs';
import { listFiles, PackageManager } from '@vscode/vsce';
import { expect, test } from 'vitest';

const NOTICES = 'dist/THIRD-PARTY-NOTICES.txt';

test('every package whose code the source imports has its licence text in the notices', () => {
  const sources = fs.readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.ts'));
  const imports = sources.flatMap((file) => [
    ...fs.readFileSync(`src/${file}`, 'utf8').matchAll(/^import (?!type )[^;]* from '((?:@[\w-]+\/)?[\w-]+)['/]/gm),
  ]);
  const packages = new Set(imports.map(([, name]) => name).filter((name) => name !== 'vscode'));
  expect(packages).toContain('commander');
  const notices = fs.readFileSync(NOTICES, 'utf8').split(/\n-{80}\n\n/);
  const hasNotice = (name) => notices.some((text) => text.startsWith(`${name} `) && /copyright/i.test(text));
  expect([...packages].filter((name) => !hasNotice(name))).toEqual([]);
});

test('the extension’s package carries the notices', async () => {
  expect(await listFiles({ packageManager: PackageManager.None })).toContain(NOTICES);
});
