// The text of the scripts that start the runtime copy. Each tries the recorded executables, then a Node on PATH.
// ELECTRON_RUN_AS_NODE makes an editor's executable behave as Node, and means nothing to Node itself.
import path from 'node:path';

export interface Launch {
  /** The folder that the launcher is in. */
  folder: string;
  /** The file to run, below `folder`. */
  script: string;
  /** Node or Electron executables, best first. */
  executables: readonly string[];
  /** A script that the sh launcher sources first, if it exists, and which exits where Node need not start. */
  gate?: string;
  /** With nothing left to start it reads its input and succeeds, since an agent may take a failure for a refusal. */
  isHook?: boolean;
}

/** One word for a POSIX shell. */
export const quoteForShell = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

const GONE =
  'Orphan Reaper cannot start: its program or its Node has gone. Open the editor, or install the hooks again.';

/** What a person asks for, with no event on the input. */
const ASKED = ['check', 'kill', 'stop'];

const GIVE_UP = `give_up() { case $2 in ${ASKED.join('|')}) echo '${GONE}' ;; *) while read -r _; do :; done ;; esac; exit 0; }`;

const BATCH_NEEDS_NODE = [
  'if not defined REAPER_NODE for %%N in (node.exe) do set "REAPER_NODE=%%~$PATH:N"',
  'if not defined REAPER_NODE goto give_up',
];

const BATCH_GIVE_UP = [
  ':give_up',
  ...ASKED.map((action) => `if "%~2"=="${action}" goto say_why`),
  '%SystemRoot%\\System32\\findstr.exe "^" >nul 2>&1',
  'exit /b 0',
  ':say_why',
  `echo ${GONE}`,
  'exit /b 0',
];

/** Uses shell built-ins only, since every hook pays for it. Git Bash runs it on Windows. */
export function shellLauncher({ script, executables, gate, isHook }: Launch): string {
  const quote = (file: string): string => quoteForShell(file.replaceAll(path.sep, '/'));
  return [
    '#!/bin/sh',
    '# Written by Orphan Reaper, and replaced when it updates.',
    ...(gate ? [`[ -r ${quote(gate)} ] && . ${quote(gate)}`] : []),
    ...(isHook ? [GIVE_UP, `[ -r ${quote(script)} ] || give_up "$@"`] : []),
    'export ELECTRON_RUN_AS_NODE=1',
    `for node in ${executables.map(quote).join(' ')}; do`,
    `  [ -x "$node" ] && exec "$node" ${quote(script)} "$@"`,
    'done',
    // launchd and cron give their jobs a PATH without the folders that Node's installers use.
    'PATH="${PATH:-/usr/bin:/bin}:/usr/local/bin:/opt/homebrew/bin"',
    ...(isHook ? ['command -v node >/dev/null || give_up "$@"'] : []),
    `exec node ${quote(script)} "$@"`,
    '',
  ].join('\n');
}

/**
 * cmd.exe reads a batch file in the console's code page. A path that is not ASCII is therefore spelt from the launcher's
 * own folder, which leaves out the user's name, and the code page is switched only where that is not enough.
 */
export function batchLauncher({ folder, script, executables, isHook }: Launch): string {
  const choices = executables.map((file) => {
    const spelt = spell(file, folder);
    return `if not defined REAPER_NODE if exist "${spelt}" set "REAPER_NODE=${spelt}"`;
  });
  return [
    // A label to cmd.exe. Git Bash, told to source this file, goes on with the sh launcher; its # swallows the CR.
    ':; . "${BASH_SOURCE%.cmd}"; exit #',
    '@echo off',
    'rem Written by Orphan Reaper, and replaced when it updates.',
    'setlocal DisableDelayedExpansion',
    'set "ELECTRON_RUN_AS_NODE=1"',
    'set "REAPER_NODE="',
    ...(choices.every(isAscii) ? choices : readAsUtf8(choices)),
    ...(isHook ? BATCH_NEEDS_NODE : []),
    'if not defined REAPER_NODE set "REAPER_NODE=node.exe"',
    // Otherwise node.exe is looked for in the current folder first, which for a hook is the workspace.
    'set "NoDefaultCurrentDirectoryInExePath=1"',
    `set "REAPER_SCRIPT=${spell(script, folder)}"`,
    ...(isHook ? ['if not exist "%REAPER_SCRIPT%" goto give_up'] : []),
    'set REAPER_ARGS= %*',
    // Values that are expanded late are not parsed again, whatever they hold.
    'setlocal EnableDelayedExpansion',
    // One line, because cmd.exe reads on from its old offset even when an update has replaced the file meanwhile.
    '"!REAPER_NODE!" "!REAPER_SCRIPT!" !REAPER_ARGS! & exit /b !errorlevel!',
    ...(isHook ? BATCH_GIVE_UP : []),
    '',
  ].join('\r\n');
}

const isAscii = (text: string): boolean => /^[ -~]*$/.test(text);

const escapePercent = (text: string): string => text.replaceAll('%', '%%');

function spell(file: string, folder: string): string {
  const relative = isAscii(file) ? file : path.win32.relative(folder, file);
  return (path.win32.isAbsolute(relative) ? '' : '%~dp0') + escapePercent(relative);
}

/** chcp drains its standard input, which holds a hook's event, so it is given none. */
const readAsUtf8 = (lines: string[]): string[] => [
  `for /f "tokens=2 delims=:." %%P in ('%SystemRoot%\\System32\\chcp.com ^<nul') do set "REAPER_PAGE=%%P"`,
  '%SystemRoot%\\System32\\chcp.com 65001 <nul >nul',
  ...lines,
  '%SystemRoot%\\System32\\chcp.com %REAPER_PAGE% <nul >nul',
];
