import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CAPABILITIES } from '../../../src/platform/capabilities.ts';
import { identify, mayServe, unwrap } from '../../../src/reaper/programs/program.ts';

const programOf = (command, platform = /\\/.test(command) ? 'win32' : 'linux') =>
  unwrap(
    identify(
      Array.isArray(command) ? { command: command.join(' '), argv: command } : { command },
      CAPABILITIES[platform],
    ),
  );

describe('a server, by name', () => {
  test.each([
    ['npm exec @playwright/mcp@latest', 'playwright-mcp'],
    ['npx -y @modelcontextprotocol/server-filesystem /work', 'server-filesystem'],
    ['npx --package=foo --yes foo-mcp', 'foo-mcp'],
    ['pnpm dlx mcp-remote https://example.com/sse', 'mcp-remote'],
    ['bunx --bun chroma-mcp@1.2', 'chroma-mcp'],
    ['bun x shop-mcp', 'shop-mcp'],
    ['uvx --python 3.13 mcp-server-git==1.0', 'mcp-server-git'],
    ['uvx --from git+https://example.com/serena serena start-mcp-server', 'serena'],
    ['uv --directory /srv/notes-mcp run server.py', 'notes-mcp'],
    ['uv run --with httpx python notes_mcp_server.py', 'notes_mcp_server.py'],
    ['pipx run awslabs.core-mcp-server', 'awslabs.core-mcp-server'],
    ['python3 -u -m mcp_server_time', 'mcp_server_time'],
    ['python3.12 /srv/notes_mcp_server.py', 'notes_mcp_server.py'],
    ['node --max-old-space-size=4096 /srv/notes-mcp/dist/index.js', 'notes-mcp'],
    ['node --import tsx /srv/notes-mcp/src/index.ts', 'notes-mcp'],
    ['node /x/node_modules/tsx/dist/cli.mjs /srv/mcpServer.ts', 'mcpServer.ts'],
    ['deno run -A /srv/shop-mcp/main.ts', 'shop-mcp'],
    ['java -Xmx1g -jar /opt/jira-mcp-1.0.jar', 'jira-mcp-1.0.jar'],
    ['dotnet /opt/Shop.McpServer.dll', 'Shop.McpServer.dll'],
    ['/usr/local/bin/github-mcp-server stdio', 'github-mcp-server'],
    ['codex mcp-server', 'codex'],
    ['sh -c mcp-searxng', 'mcp-searxng'],
    ['env DEBUG=1 mcp-tickets', 'mcp-tickets'],
    ['chrome-devtools-mcp', 'chrome-devtools-mcp'],
    ['node /Users/dev/My Projects/notes-mcp/dist/index.js', 'notes-mcp'],
    ['/Users/dev/Library/Application Support/fnm/v22/bin/node /opt/bin/playwright-mcp', 'playwright-mcp'],
    [
      '/opt/homebrew/Frameworks/Python.framework/Resources/Python.app/Contents/MacOS/Python /opt/bin/chroma-mcp',
      'chroma-mcp',
    ],
    [
      '"C:\\Program Files\\nodejs\\node.exe"  C:\\x\\node_modules\\.bin\\\\..\\@playwright\\mcp\\cli.js',
      'playwright-mcp',
    ],
    ['C:\\Program Files\\nodejs\\node.exe C:\\x\\node_modules\\mcp-veo3\\build\\index.js', 'mcp-veo3'],
    ['C:\\Windows\\system32\\cmd.exe /d /s /c "npx -y @upstash/context7-mcp"', 'context7-mcp'],
    [
      'C:\\Windows\\system32\\cmd.exe /c ""C:\\Program Files\\nodejs\\npx.cmd" -y @upstash/context7-mcp"',
      'context7-mcp',
    ],
    ['C:\\Windows\\system32\\cmd.exe /d /s /c "npx ^"-y^" ^"@upstash/context7-mcp^""', 'context7-mcp'],
    ['pwsh.exe -NoProfile -File C:\\nodejs\\npx.ps1 -y shop-mcp', 'shop-mcp'],
    ['/Applications/Claude.app/Contents/Helpers/disclaimer /usr/local/bin/npx -y shop-mcp', 'shop-mcp'],
    [['sh', '-c', "'mcp-server-memory' --stdio"], 'mcp-server-memory'],
    ['docker run -i --rm -e TOKEN mcp/fetch:latest', 'docker run fetch'],
  ])('%s', (command, name) => {
    expect(programOf(command)).toMatchObject({ role: 'server', name });
    expect(mayServe({ command: String(command) })).toBe(true);
  });
});

describe('no server and no agent', () => {
  test.each([
    'tail -f /var/log/playwright-mcp',
    'grep mcp start',
    'less start-mcp-server',
    'node /srv/app.js --config /srv/notes-mcp/index.js',
    'node --require /srv/mcp-hook.js /srv/app.js',
    'node -e require("mcp-server")',
    'node /srv/notes-mcp/worker.js',
    'node /srv/node_modules/notes-mcp/dist/watch.js',
    'node /srv/notes-mcp/node_modules/.bin/vite',
    'node /srv/notes-mcp/node_modules/vite/bin/vite.js',
    'node /srv/notes-mcp/website/index.js',
    'node /Users/dev/mcp projects/site/build.js',
    '/Users/dev/mcp tools/backup',
    '/opt/tool/viewer logs/playwright-mcp',
    '/srv/notes-mcp/.venv/bin/python -m pytest',
    '/srv/notes-mcp/.venv/bin/python -c import mcp',
    'python3 -m http.server --directory /srv/notes-mcp',
    'uv run --with mcp python train.py',
    'uv run --some-new-option mcp-lib train.py',
    'npx -p mcp-lib node build.js',
    'npm install notes-mcp',
    'npm run mcp',
    'bun run mcp',
    'sh -c mcp-check && sleep 999',
    '/usr/bin/mcpd',
    '/usr/bin/mcproxy',
    'python3 /srv/gemini.py',
    'node /srv/claude.js',
    'rg claude',
    '/usr/lib/node_modules/@anthropic-ai/claude-code/vendor/ripgrep/x64-linux/rg --files',
    'docker run -e mcp postgres',
    '/Applications/MCP Router.app/Contents/MacOS/MCP Router',
    '/Applications/Claude.app/Contents/MacOS/Claude',
    '"C:\\Program Files\\MCP Router\\MCP Router.exe"',
    'C:\\Users\\dev\\AppData\\Local\\Programs\\mcp-desk\\mcp-desk.exe',
    'node /home/dev/mcp/app.js',
    '"C:\\Users\\dev\\AppData\\Local\\AnthropicClaude\\app-1.0.2\\claude.exe"',
    '"C:\\Program Files\\WindowsApps\\OpenAI.Codex_26_x64\\app\\Codex.exe"',
  ])('%s', (command) => expect(['server', 'agent']).not.toContain(programOf(command).role));
});

test.each([
  ['claude', 'claude', 'interactive'],
  ['/home/dev/.local/share/claude/versions/2.1.187 --resume x', 'claude', 'interactive'],
  ['node /usr/lib/node_modules/@anthropic-ai/claude-code/cli.js -p fix', 'claude', 'one-shot'],
  ['npx @anthropic-ai/claude-code@latest --print x', 'claude', 'one-shot'],
  ['claude -p --input-format=stream-json', 'claude', 'hosted'],
  ['claude bg-pty-host /tmp/x.sock', 'claude', 'background-host'],
  ['node /usr/bin/codex exec fix', 'codex', 'one-shot'],
  ['C:\\tools\\codex.exe app-server', 'codex', 'hosted'],
  ['node --max-old-space-size=8192 /usr/bin/gemini --prompt=x', 'gemini', 'one-shot'],
])('%s is %s, %s', (command, name, mode) => expect(programOf(command)).toMatchObject({ role: 'agent', name, mode }));

test.each([
  'tmux: server',
  'SCREEN -dmS night claude',
  'PM2 v5.3.0: God Daemon (/home/dev/.pm2)',
  '/usr/bin/python3 /usr/bin/supervisord',
  'ssh: /home/dev/.ssh/control [mux]',
  'git fsmonitor--daemon run --detach',
  'java -cp gradle.jar org.gradle.launcher.daemon.bootstrap.GradleDaemon 8.9',
  'claude daemon run',
  'claude bg-spare',
  'codex app-server --managed-daemon',
  'codex app-server --listen ws://127.0.0.1:4500',
  '/home/dev/.vscode-server/bin/abc/node /home/dev/.vscode-server/bin/abc/out/server-main.js',
  'nvim notes-mcp/index.ts',
  '/opt/google/chrome/chrome --remote-debugging-port=9222 --user-data-dir=/tmp/debug',
])('%s is a carrier', (command) => expect(programOf(command).role).toBe('carrier'));

test.each([
  ['chromium --headless --user-data-dir=/tmp/abc', 'browser'],
  ['/home/dev/.cache/ms-playwright/firefox-1/firefox/firefox -headless -juggler-pipe', 'browser'],
  ['"C:\\Chrome\\chrome.exe" --headless=new "--user-data-dir=C:\\Users\\A B\\AppData\\Local\\Temp\\x"', 'browser'],
  ['chromium --headless --user-data-dir=/home/dev/tmp/profile', 'other'],
  ['chromium --headless --type=renderer --user-data-dir=/tmp/abc', 'helper'],
  ['node scrape.js --headless --user-data-dir=/tmp/abc', 'other'],
])('%s is %s', (command, role) => expect(programOf(command).role).toBe(role));

test('any text is some program, on every platform', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom(
      ...'node npx sh -c /c cmd uv run -m -- " \' / \\ C:\\ env docker bun tsx .app/Contents/MacOS/'.split(' '),
    ),
  );
  const check = (pieces, separator, platform) =>
    typeof identify({ command: pieces.join(separator) }, CAPABILITIES[platform]).name === 'string';
  fc.assert(
    fc.property(fc.array(piece), fc.constantFrom(' ', ''), fc.constantFrom('linux', 'darwin', 'win32'), check),
    { seed: 1, numRuns: 3000 },
  );
});

test('no argument makes a named server or an agent of a script or a text tool', () => {
  const word = fc.constantFrom(
    'mcp',
    'notes-mcp',
    '/srv/notes-mcp/dist/index.js',
    '@playwright/mcp',
    '--stdio',
    '-m',
    'claude',
    '--headless',
  );
  const check = (program, args) => ['other', 'stdio'].includes(programOf([program, ...args].join(' ')).role);
  fc.assert(
    fc.property(
      fc.constantFrom('tail', '/usr/bin/grep', 'node /srv/app.js x', 'python3 job.py x'),
      fc.array(word),
      check,
    ),
    { seed: 2, numRuns: 1000 },
  );
});

test.each(['redis://:hunter2@db:6379/0', 'https://hunter2@host', 'deno run https://me:hunter2@host/main.ts'])(
  'no part of the name or path of %s holds its password',
  (command) => expect(JSON.stringify(programOf(command))).not.toContain('hunter2'),
);

describe('an editor’s executable', () => {
  const asNode = { ELECTRON_RUN_AS_NODE: '1' };
  const helper =
    '/Applications/Cursor.app/Contents/Frameworks/Cursor Helper (Plugin).app/Contents/MacOS/Cursor Helper (Plugin)';
  test.each([
    ['/usr/share/code/code /srv/notes-mcp/index.js', asNode, 'server'],
    ['/usr/share/code/code /srv/mcp-server.js --stdio', undefined, 'server'],
    ['/usr/share/codium/codium --max-old-space-size=3072 /x/eslintServer.js --node-ipc', undefined, 'stdio'],
    ['"C:\\Programs\\Microsoft VS Code\\Code.exe" C:\\x\\mcp-server.js', asNode, 'server'],
    [`${helper} /srv/mcp-server.js`, undefined, 'server'],
    ['/usr/share/code/code /x/node_modules/@github/copilot/index.js', asNode, 'agent'],
    // The person has opened the file in a window.
    ['/usr/share/code/code /srv/mcp-server.js', {}, 'carrier'],
    ['/usr/share/code/code /srv/mcp-server.js', undefined, 'carrier'],
    ['/usr/share/code/code /usr/share/code/resources/app/out/cli.js --wait mcp-server.js', asNode, 'carrier'],
    ['/usr/share/code/code', asNode, 'carrier'],
    ['vim mcp-server.js', asNode, 'carrier'],
  ])('%s with %j has the role %s', (command, env, role) => {
    expect(identify({ command, env }, CAPABILITIES[command.includes('\\') ? 'win32' : 'linux']).role).toBe(role);
  });
});
