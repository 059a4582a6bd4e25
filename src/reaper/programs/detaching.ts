// The ways in which a shell command asks for a job to outlive its shell.

/** Where a command can start, in plain text or in JSON's. So not the word in a sentence. */
const COMMAND_START = String.raw`(?:^|[\n;&|({\x60"']|\\n|\b(?:then|do|else|builtin|command|eval) )(?:[ \t]|\\t){0,32}`;

/** Programs that start the job, and that its shell therefore names in `_`. */
export const DETACHING_PROGRAM = /(?:^|[\\/])(?:g?nohup|g?setsid|daemonize|start-stop-daemon)(?:\.exe)?$/;

const WAYS = {
  /** zsh's `&!` and `&|` disown too. */
  disown: new RegExp(String.raw`${COMMAND_START}disown\b|[\w ]&[!|](?![^\s;"'\\])`),
  trap: /\btrap +(?:-- +)?["'\\]{2,16} +(?:\w+ +){0,8}(?:(?:SIG)?HUP|1)\b/,
  'Start-Process': /\bStart-Process\b/i,
  /** Any `DETACHING_PROGRAM`. */
  nohup: /\b(?:g?nohup|g?setsid|daemonize|start-stop-daemon)\b(?!\.out)/,
};

export const DETACHING_WAYS = Object.keys(WAYS);

/** Give it the whole command as it was typed: redacted or shortened text can have lost the word. */
export const detachingWaysIn = (command: string): string[] =>
  Object.entries(WAYS).flatMap(([way, pattern]) => (pattern.test(command) ? way : []));
