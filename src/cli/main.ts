import { Command, CommanderError } from 'commander';
import { codeOf, InputError, messageOf } from '../text/errors';
import * as clear from './commands/clear';
import * as doctor from './commands/doctor';
import * as explain from './commands/explain';
import * as history from './commands/history';
import * as hooks from './commands/hooks';
import * as kill from './commands/kill';
import * as park from './commands/park';
import * as ports from './commands/ports';
import * as protect from './commands/protect';
import * as resume from './commands/resume';
import * as run from './commands/run';
import * as scan from './commands/scan';
import * as schedule from './commands/schedule';
import * as sessions from './commands/sessions';
import * as snapshot from './commands/snapshot';
import * as subagents from './commands/subagents';
import * as sweep from './commands/sweep';
import { printError } from './output';

const program = new Command('orphan-reaper')
  .description('Finds what AI coding sessions leave running, and ends what is provably abandoned.')
  .version(PRODUCT_VERSION)
  .enablePositionalOptions()
  .showHelpAfterError('Run "orphan-reaper --help" for the commands and their options.')
  .exitOverride();

const COMMANDS = [
  scan,
  sessions,
  park,
  resume,
  ports,
  sweep,
  kill,
  clear,
  explain,
  protect,
  snapshot,
  history,
  doctor,
  hooks,
  run,
  schedule,
  subagents,
];
for (const command of COMMANDS) command.register(program);

// A reader such as `head` may close its end early, which must not cut a sweep short.
process.stderr.on('error', () => undefined);
process.stdout.on('error', (error) => {
  if (codeOf(error) === 'EPIPE') return;
  printError(`The output could not be written: ${messageOf(error)}`);
  process.exitCode = 1;
});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  printError(messageOf(error));
  process.exitCode = error instanceof InputError ? 2 : 1;
});
