// Runs the command line on a real terminal, through script(1).
import { stripVTControlCharacters } from 'node:util';
import { until } from '../support/until.mjs';

/** script takes its command as one string, which this builds from its own arguments. */
const THROUGH = ['bash', '-c', 'exec script -qefc "stty cols 110 rows 30; exec ${*@Q}" /dev/null', 'bash'];

export function onTerminal(world, args) {
  const { child, output, done } = world.spawnReaper(args, { through: THROUGH, env: { SHELL: '/bin/bash' } });
  const screen = () => stripVTControlCharacters(output.stdout).replaceAll('\r', '');
  return {
    screen,
    shows: (pattern) => until(`the terminal shows ${pattern}`, () => pattern.test(screen())),
    type: (keys) => child.stdin.write(keys),
    code: done.then(({ code }) => code),
  };
}
