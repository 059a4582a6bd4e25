import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { until } from './wait.mjs';

/** Keys that follow each other faster than this would prolong a paste, and never end it. */
const PASTE_GAP_MS = 500;

const EXITED = /^exited with \d+/m;

/**
 * Runs a program in a terminal of its own, through tmux. In a world with `hasShells` it is typed into an interactive
 * shell, as people do, and `pid` is that shell's.
 */
export function openTerminal(world, file, args = []) {
  if (!world.hasShells) return openPane(world, file, args);
  const pane = openPane(world, 'bash', ['--norc', '-i']);
  const words = [file, ...args].map((word) => `'${word}'`).join(' ');
  pane.press('-l', `PROMPT_COMMAND='printf "\\nexited with $?\\n"'; ${words}\n`);
  return { ...pane, hasExited: () => EXITED.test(pane.screen()), exited: () => pane.sees(EXITED) };
}

function openPane(world, file, args) {
  const socket = path.join(world.folder, randomUUID().slice(0, 8));
  const options = { env: world.env, cwd: world.workspace, encoding: 'utf8' };
  const tmux = (...words) => execFileSync('tmux', ['-S', socket, ...words], options);
  // `env` keeps tmux from giving a lone word to a shell, and the program from seeing tmux.
  const command = ['env', '-u', 'TMUX', '-u', 'TMUX_PANE', file, ...args];
  const keepScreen = ['set-option', '-g', 'remain-on-exit', 'on'];
  tmux('new-session', '-d', '-x', '160', '-y', '60', ...command, ';', ...keepScreen);

  const screen = () => tmux('capture-pane', '-p', '-J', '-S', '-200');
  const sees = (pattern) =>
    until(
      () => `${pattern} on this screen:\n${screen()}`,
      () => pattern.exec(screen()),
    );
  const hasExited = () => tmux('display-message', '-p', '#{pane_dead}').trim() === '1';
  const press = (...keys) => tmux('send-keys', ...keys);

  /** For where a key can get lost: a dialog ignores keys for a moment, and Codex takes fast typing for a paste. */
  function pressUntil(key, isDone) {
    let pressedAt = performance.now();
    function pressAgain() {
      if (performance.now() - pressedAt < PASTE_GAP_MS) return;
      press(key);
      pressedAt = performance.now();
    }
    return until(
      () => `${key} to be taken on this screen:\n${screen()}`,
      () => isDone() || pressAgain(),
    );
  }

  return {
    pid: Number(tmux('display-message', '-p', '#{pane_pid}')),
    screen,
    sees,
    press,
    modes: () =>
      Object.fromEntries(
        ['alternate_on', 'cursor_flag', 'mouse_any_flag'].map((name) => [
          name,
          tmux('display-message', '-p', `#{${name}}`).trim(),
        ]),
      ),
    close: () => tmux('kill-session'),
    /** Types a line, and presses Enter once it shows: in one burst the two would be taken for a paste. */
    async enter(text) {
      const copies = () => screen().split(text).length;
      const before = copies();
      press('-l', text);
      await until(
        () => `"${text}" on this screen:\n${screen()}`,
        () => copies() > before,
      );
      press('Enter');
    },
    pressUntil,
    pressEnterUntil: (isDone) => pressUntil('Enter', isDone),
    hasExited,
    exited: () => until(() => `an exit from this screen:\n${screen()}`, hasExited),
  };
}
