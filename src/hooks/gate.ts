// The text of dist/hook-gate.sh, which a launcher sources before it starts Node. It does in a millisecond or two what
// needs no Node, and otherwise falls through with the input intact. hook.js does all the same where there is no sh.
import path from 'node:path';
import { HOOKED_AGENTS } from '../agents';
import type { HookedAgent } from '../agents/types';
import { KILL_SIGNS, PORT_SIGNS, PROFILE_SIGNS } from '../reaper/guard/signs';
import { sessionsFolder } from '../store/session-marks';
import { gateFiles } from '../store/subagents-gate';
import { MAX_INPUT_BYTES } from './input';

/** A pattern with two stars can take a shell long on more than this. */
const MAX_MATCHED = 50_000;

export function gateScript(): string {
  const paths = { state: '$reaper_state', config: '$reaper_config', data: '' };
  const quote = (file: string): string => `"${file.replaceAll(path.sep, '/')}"`;
  const sessions = quote(sessionsFolder(paths));
  const { armed, checked } = gateFiles(paths);
  const isShut = `[ -d ${sessions} ] && [ ! -e ${quote(armed)} ] && { [ ! -e "$reaper_config" ] || { [ -e ${quote(checked)} ] && [ ! "$reaper_config" -nt ${quote(checked)} ]; }; }`;
  const namedPids = HOOKED_AGENTS.flatMap(({ id, hooks: { pidVariable } }) =>
    pidVariable ? `[ "$1" != ${id} ] || reaper_pid=$${pidVariable}` : [],
  );

  const borrowers = HOOKED_AGENTS.flatMap(({ hooks: { borrows } }) =>
    borrows?.variable ? `[ "$1" != ${borrows.from} ] || [ -z "$${borrows.variable}" ] || return 0` : [],
  );

  const repliers = HOOKED_AGENTS.flatMap(({ id, hooks: { guard } }) => (guard?.needsReply ? id : []));
  const anyOf = (patternOf: (agent: HookedAgent) => string | undefined): string =>
    HOOKED_AGENTS.flatMap((agent) => (patternOf(agent) ? `'${agent.id} '${patternOf(agent) ?? ''}` : [])).join(' | ');

  // The folders are those of resolvePaths. Where they are guessed wrong nothing is found there, and Node decides.
  return `# Part of Orphan Reaper's hooks. Arguments: AGENT ACTION.
${borrowers.join('\n')}
if [ -n "$ORPHAN_REAPER_HOME" ]; then
  reaper_state=$ORPHAN_REAPER_HOME reaper_config=$ORPHAN_REAPER_HOME/config.json
elif [ "$OS" = Windows_NT ]; then
  reaper_state=$LOCALAPPDATA/orphan-reaper/Data reaper_config=$APPDATA/orphan-reaper/Config/config.json
elif [ -d /System/Library/CoreServices ]; then
  reaper_state="$HOME/Library/Application Support/orphan-reaper"
  reaper_config=$HOME/Library/Preferences/orphan-reaper/config.json
else
  reaper_state=\${XDG_STATE_HOME:-$HOME/.local/state}/orphan-reaper
  reaper_config=\${XDG_CONFIG_HOME:-$HOME/.config}/orphan-reaper/config.json
fi
reaper_input= reaper_path=$PATH reaper_pid=$PPID
${namedPids.join('\n')}
PATH=/usr/bin:/bin:$PATH
reaper_read() { reaper_input=$(head -c ${MAX_INPUT_BYTES + 1}); }
reaper_unread() {
  exec <<END
$reaper_input
END
}
reaper_gate_is_shut() { ${isShut}; }

case "$1 $2" in
  *' subagents-gated')
    # An agent may report a hook that leaves its input unread.
    if reaper_gate_is_shut; then exec head -c ${MAX_INPUT_BYTES + 1} >/dev/null; fi ;;
  *' subagents')
    reaper_read
    case "$1 $reaper_input" in ${anyOf((agent) => agent.subagents?.idlePattern)}) reaper_gate_is_shut && exit 0 ;; esac
    reaper_unread ;;
  *' guard')
    reaper_read
    if [ \${#reaper_input} -le ${MAX_MATCHED} ]; then
      case $reaper_input in
        ${KILL_SIGNS.map((sign) => `*command*${sign}*`).join(' | ')}) ;;
        *) case $1 in ${repliers.join(' | ')}) echo '{}' ;; esac; exit 0 ;;
      esac
    fi
    reaper_unread ;;
  *' in-the-way')
    reaper_read
    case $reaper_input in ${[...PORT_SIGNS, ...PROFILE_SIGNS].map((sign) => `*'${sign}'*`).join(' | ')}) ;; *) exit 0 ;; esac
    reaper_unread ;;
  *' record-later')
    reaper_read
    { printf %s "$reaper_input" | PATH=$reaper_path /bin/sh "$0" "$1" record "$reaper_pid"; } >/dev/null 2>&1 &
    exit 0 ;;
  *' end')
    for reaper_mark in ${sessions}/"$1-$reaper_pid"-*.open; do
      [ -e "$reaper_mark" ] || break
      [ -n "$reaper_input" ] || reaper_read
      case "$1 $reaper_input" in ${anyOf((agent) => agent.hooks.clearedPattern)}) exit 0 ;; esac
      mv -f "$reaper_mark" "\${reaper_mark%.open}.ended" || rm -f "$reaper_mark"
    done
    [ -z "$reaper_input" ] || exit 0 ;;
esac
PATH=$reaper_path
`;
}
