import { HOOKED_AGENTS } from '../agents';
import { commandFile } from './check/command-file';
import { hookGroups } from './table';

const NAME = 'orphan-reaper';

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
  const files = HOOKED_AGENTS.filter(({ hooks }) => hooks.plugin).flatMap((agent) => {
    const { plugin } = agent.hooks;
    // Run through sh, since an archive or a Windows checkout loses the executable bit.
    const launcher = `"\${${plugin?.rootVariable ?? ''}}/dist/orphan-reaper-hook"`;
    const hookLine = (words: string) => `sh -c 'sh "$0" "$@"; exit 0' ${launcher} ${words}`;
    const command = { prefix: `sh ${launcher}`, hookLine };
    const contents = {
      name: NAME,
      version,
      description,
      hooks: hookGroups(agent, command),
      check: commandFile(agent, command),
    };
    return Object.entries(plugin?.files(contents) ?? {});
  });
  files.push([`${NAME}/dist/orphan-reaper-hook`, LAUNCHER], [`${NAME}/dist/package.json`, { type: 'commonjs' }]);
  return Object.fromEntries(
    files.map(([file, content]) => [
      file,
      typeof content === 'string' ? content : `${JSON.stringify(content, undefined, 2)}\n`,
    ]),
  );
}
