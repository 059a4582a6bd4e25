import fs from 'node:fs';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** Lowest first. A folder imports only from those before it, and the two front ends not from each other. */
const LAYERS = [
  'text',
  'files',
  'platform',
  'agents',
  'store',
  'reaper',
  'schedule',
  'hooks',
  'api',
  'cli',
  'extension',
];

const FRONT_ENDS = LAYERS.slice(-2);

/** `transcripts` is no agent's, but what their readers share. */
const AGENT_FOLDERS = fs
  .readdirSync(new URL('src/agents', import.meta.url), { withFileTypes: true })
  .flatMap((entry) => (entry.isDirectory() && entry.name !== 'transcripts' ? entry.name : []));

function forbiddenIn(layer) {
  const above = layer === 'extension' ? ['cli'] : LAYERS.slice(LAYERS.indexOf(layer) + 1);
  return [
    {
      regex: `^(\\.\\./)+(${above.join('|')})(/|$)`,
      message: 'Imports point down the layers: see docs/contributing/architecture.md.',
    },
    {
      regex: `/agents/(${AGENT_FOLDERS.join('|')})(/|$)`,
      message: 'Outside src/agents, an agent is known only by its descriptor.',
    },
    ...(FRONT_ENDS.includes(layer)
      ? [{ regex: '/reaper/|/api/(?!presenting$)', message: 'A front end uses the reaper only through src/api.' }]
      : []),
    ...(layer === 'extension' ? [] : [{ regex: '^vscode$', message: 'Only src/extension imports vscode.' }]),
  ];
}

/** `no-restricted-imports` does not see `import()`. */
const restrict = (files, patterns) => ({
  files,
  rules: {
    'no-restricted-imports': ['error', { patterns }],
    'no-restricted-syntax': [
      'error',
      ...patterns.map(({ regex, message }) => ({
        selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\u002f')}/]`,
        message,
      })),
    ],
  },
});

export default defineConfig(
  { ignores: ['dist', '.cache', '.vscode-test'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { curly: ['error', 'multi-line'], eqeqeq: 'error', 'prefer-const': 'error' },
  },
  { files: ['**/*.js', '**/*.cjs'], languageOptions: { sourceType: 'commonjs' } },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  LAYERS.map((layer) => restrict([`src/${layer}/**`], forbiddenIn(layer))),
  restrict(
    ['src/reaper/judge/**', 'src/reaper/programs/**'],
    [
      ...forbiddenIn('reaper'),
      { regex: '^node:(?!path$)', message: 'The judge is pure.' },
      { regex: '/(platform|store|files)/', allowTypeImports: true, message: 'The judge is pure.' },
    ],
  ),
);
