import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanCommand, cleanText } from '../../src/text/clean.ts';

test.each([
  'server --token hunter2hunter2',
  'server --api-key=hunter2hunter2 --port 80',
  'server --apiKey "hunter2 hunter2"',
  'claude --lead-verify-key hunter2hunter2',
  'env GITHUB_PERSONAL_ACCESS_TOKEN=hunter2 server',
  'docker run -e DB_PASSWORD=hunter2 -e AWS_SECRET_ACCESS_KEY=hunter2 image',
  'env PGPASSWORD=hunter2 MYSQL_PWD=hunter2 psql',
  'server postgresql://admin:hunter2@db/shop',
  'server postgresql://admin:hun@ter2hunter2@db/shop',
  'server postgresql://admin:hunter2/hunter2@db/shop',
  'server https://example.com/mcp?profile=a&api_key=hunter2&b=c',
  'mcp-remote --header Authorization: Bearer hunter2hunter2',
  'mcp-remote --header "Authorization:Basic hunter2hunter2=="',
  'mcp-remote --header X-Api-Key:hunter2',
  'server --config {"apiKey":"hunter2","accessToken": "hunter2"}',
  'server --config "{\\"password\\":\\"hunter2\\"}"',
  'server Server=db;User Id=sa;Password=hunter2;',
  'curl -u admin:hunter2 example.com',
  'mysql -u root -phunter2',
  'sshpass -p hunter2 ssh host',
  'server sk-ant-api03-hunter2hunter2hunter2',
  'server ghp_hunter2hunter2hunter2hunter2',
  'server eyJhunter2hunter2.hunter2.hunter2',
  `eval 'API_TOKEN='"'"'hunter2 hunter2'"'"' job --password '"'"'hunter2'"'"'' < /dev/null`,
  `eval 'job --password '\\''a hunter2'\\'' -u '\\''admin:hunter2'\\'' host'`,
  `eval 'curl -H '"'"'X-Api-Key: hunter2'"'"' -d '"'"'{"password":"hunter2"}'"'"''`,
  `job --secret $'a hunter2'`,
  'server --header Authorization: Token hunter2',
  'server --header authorization: bearer hunter2',
  'server --header Proxy-Authorization: ApiKey hunter2 --port 80',
  'server --header Authorization: Digest username="a", response="hunter2"',
  'server --header Cookie: theme=dark; session=hunter2',
  'server --serviceRoleKey hunter2 --dbPass=hunter2 --requirepass hunter2 --AWSKey hunter2',
  'job --token \\\n  hunter2',
  'job --token\\\r\n\thunter2',
  'job --token \\\\012  hunter2',
  'API_TOKEN=\\\nhunter2 job',
  'curl -u \\\n  admin:hunter2 -H Authorization: \\\n  Bearer \\\n  hunter2',
  'mysql \\\n  -u root \\\n  -phunter2',
  "sshpass -p \\\n  'a hunter2' ssh host",
  'redis-cli -a \\\n  hunter2',
  'python3 -c password = "a hunter2"; token\t=\thunter2; secret: str = "hunter2"',
  `python3 -c os.environ["API_KEY"] = 'hunter2'`,
  `run token := "hunter2", 'password' => 'hunter2', "secret" :  "hunter2", pwd == "hunter2"`,
  'job --token = hunter2',
  'redis://:hunter2/hunter2@db:6379/0',
  'env SECRET_KEY_BASE=hunter2 OPENAI_API_KEY_PROD=hunter2 TOKEN2=hunter2 server',
])('hides the secret in %s', (command) => {
  expect(cleanText(command)).not.toContain('hunter2');
  expect(cleanText(command)).toContain('[redacted]');
  expect(cleanText(cleanText(command))).toBe(cleanText(command));
});

test.each([
  'node /x/node_modules/@playwright/mcp/cli.js --port 8931 --path /a',
  'npm exec @upstash/context7-mcp@latest',
  'server http://localhost:3000/@scope/name',
  'docker run -u 1000:1000 --rm image',
  'server --no-auth --max-old-space-size=4096 monkey=1',
  'server --no-auth \\  --port 80 --token= --debug',
  'python3 -c width = 80; name : "shop"',
  'python3 café/日本😀.py',
  'server --token-file /run/a --auth-mode none --bypass cache --keyboard us --tokenizer bpe',
])('keeps %s', (command) => expect(cleanText(command)).toBe(command));

test('hides the whole of a secret argument that has spaces', () => {
  expect(cleanCommand({ command: '', argv: ['db', '--password', 'a b', 'SECRET=c d', 'rest'] })).toBe(
    'db --password [redacted] SECRET=[redacted] rest',
  );
});

test('what follows a secret stays readable', () => {
  expect(cleanText(`eval 'A_TOKEN='"'"'a b'"'"' job.sh -H Cookie: a=1; b=2 --port 80'`)).toBe(
    `eval 'A_TOKEN=[redacted] job.sh -H Cookie: [redacted] --port 80'`,
  );
});

test('spells out control characters', () => {
  expect(cleanText('a\nb\x1b[2J\x9b\u202e\ud800')).toBe('a\\nb\\u001b[2J\\u009b\\u202e\\ud800');
});

test('a secret is hidden wherever the cut falls', () => {
  for (let length = 0; length < 1200; length += 7) {
    expect(
      cleanText(`--token ${'x'.repeat(length)} redis://user:hunter2hunter2@host ${'y'.repeat(5000)}`, 100),
    ).not.toContain('hunter');
  }
});

test('any text comes out short, well-formed and printable', () => {
  const check = (text, times) => {
    const result = cleanText(text.repeat(times), 200);
    return result.length <= 200 && result.isWellFormed() && !/\p{Cc}/u.test(result);
  };
  fc.assert(fc.property(fc.string({ unit: 'binary' }), fc.constantFrom(1, 30, 100_000), check), {
    seed: 4,
    numRuns: 500,
  });
});
