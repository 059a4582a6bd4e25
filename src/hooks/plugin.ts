import { claude } from '../agents/claude/descriptor';
import { commandFile } from './check/command-file';
import { hookGroups } from './table';

const NAME = 'orphan-reaper';
// Run through sh, since an archive or a Windows checkout loses the executable bit.
const invocation = { prefix: 'sh "${CLAUDE_PLUGIN_ROOT}/dist/orphan-reaper-hook"' };

/** A plugin cannot record where Node is. Without one on PATH it borrows the launcher of an installed copy. */
const LAUNCHER = `#!/bin/sh
. "\${0%/*}/hook-gate.sh"
PATH=$PATH:/usr/local/bin:/opt/homebrew/bin
command -v node >/dev/null && exec node "\${0%/*}/hook.js" "$@"
for reaper_data in "$reaper_state" "\${XDG_DATA_HOME:-$HOME/.local/share}/orphan-reaper"; do
  [ -r "$reaper_data/runtime/orphan-reaper-hook" ] && exec /bin/sh "$reaper_data/runtime/orphan-reaper-hook" "$@"
done
reaper_problem='The Orphan Reaper plugin needs Node 20 or later on PATH.'
case $2 in
  check | kill | stop) echo "$reaper_problem"; exit 0 ;;
  start) echo "{\\"systemMessage\\":\\"$reaper_problem\\"}" ;;
esac
while read -r reaper_input; do :; done
exit 0
`;

/** The marketplace's files by path, apart from the built program, which goes into `orphan-reaper/dist`. */
export function pluginFiles(version: string, description: string): Record<string, string> {
  const json = (value: unknown): string => `${JSON.stringify(value, undefined, 2)}\n`;
  const author = { name: 'Orphan Reaper' };
  return {
    '.claude-plugin/marketplace.json': json({
      name: NAME,
      owner: author,
      description,
      plugins: [{ name: NAME, source: `./${NAME}`, description }],
    }),
    [`${NAME}/.claude-plugin/plugin.json`]: json({ name: NAME, version, description, author, license: 'MIT' }),
    [`${NAME}/hooks/hooks.json`]: json({ hooks: hookGroups(claude, invocation) }),
    // As a skill with a name it answers to /check, and not only to /orphan-reaper:check.
    [`${NAME}/skills/check/SKILL.md`]: commandFile(claude, invocation).replace('---\n', '---\nname: check\n'),
    [`${NAME}/dist/orphan-reaper-hook`]: LAUNCHER,
    [`${NAME}/dist/package.json`]: json({ type: 'commonjs' }),
  };
}
