import { program } from './install.mjs';
import { openTerminal } from './terminal.mjs';

const KEY = 'sk-ant-scripted-00000000000000000000';

/** Points Claude Code at the world's API, past its first-run questions. Call it before installing hooks. */
export function setUpClaude(world, { settings, mcpServers } = {}) {
  Object.assign(world.env, {
    ANTHROPIC_BASE_URL: world.api.url,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_TMPDIR: world.env.TMPDIR,
    DISABLE_AUTOUPDATER: '1',
  });
  world.write('.claude/settings.json', {
    permissions: { defaultMode: 'default', allow: ['Bash', 'Agent', 'TaskStop'] },
    ...settings,
  });
  world.write('.claude.json', {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [KEY.slice(-20)] },
    projects: { [world.workspace]: { hasTrustDialogAccepted: true } },
    mcpServers,
  });

  return {
    /** `claude -p`, whose output is one JSON event a line. */
    print: (prompt, ...args) =>
      world.start(program('claude'), ['-p', prompt, '--output-format', 'stream-json', '--verbose', ...args]),
    /** The interactive program, once it shows its prompt. */
    async open(...args) {
      const terminal = openTerminal(world, program('claude'), args);
      await terminal.sees(/❯/);
      return terminal;
    },
  };
}

/** Runs a short session, and gives what its start hooks told the person. */
export async function greetingsOf(claude, ...args) {
  const session = claude.print('hello', ...args);
  await session.done;
  const events = session.output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return events
    .filter(
      ({ subtype, hook_event: event, stdout }) => subtype === 'hook_response' && event === 'SessionStart' && stdout,
    )
    .map(({ stdout }) => JSON.parse(stdout).systemMessage);
}
