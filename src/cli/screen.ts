import { print } from './output';

const HOME_AND_CLEAR = '\u001b[H\u001b[J';

/** Draws over what it drew before. Where the output is no terminal, each new picture follows the last. */
export function createScreen() {
  let shown: string | undefined;
  return {
    draw(lines: readonly string[]): void {
      const { isTTY, rows } = process.stdout;
      const all = lines.join('\n').split('\n');
      const fitted =
        isTTY && rows > 2 && all.length >= rows
          ? [...all.slice(0, rows - 2), `… and ${all.length - rows + 2} more lines`]
          : all;
      const text = fitted.join('\n');
      if (text !== shown) print(isTTY ? HOME_AND_CLEAR + text : `${text}\n`);
      shown = text;
    },
  };
}
