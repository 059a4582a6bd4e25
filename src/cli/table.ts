import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { colors } from './output';

/** A row's cells, or a line that runs across all columns. */
export type TableRow = readonly string[] | string;

const RIGHT_ALIGNED = new Set(['PID', 'AGE', 'IDLE', 'MEMORY', 'CPU']);
const MIN_LAST_COLUMN = 20;

/** A terminal that was given no size reports 0. */
const screenWidth = (): number =>
  process.stdout.isTTY && process.stdout.columns > 0 ? process.stdout.columns : Infinity;

/** Indented lines that fit the terminal, broken between words. */
export function wrap(text: string, indent: number): string[] {
  const lines = wrapAnsi(text, Math.max(MIN_LAST_COLUMN, screenWidth() - indent)).split('\n');
  return lines.filter((line) => line !== '').map((line) => ' '.repeat(indent) + line);
}

/** On a terminal the last column is cut to fit. Widths are those on screen, where 日 takes two columns. */
export function renderTable(header: readonly string[], rows: readonly TableRow[], width = screenWidth()): string {
  const lengthOf = (cell = ''): number => stringWidth(cell);
  const widths = header
    .slice(0, -1)
    .map((title, column) =>
      rows.reduce(
        (most, row) => (typeof row === 'string' ? most : Math.max(most, lengthOf(row[column]))),
        title.length,
      ),
    );
  const room = Math.max(MIN_LAST_COLUMN, width - widths.reduce((sum, each) => sum + each + 2, 0));
  const line = (cells: readonly string[]): string => {
    const padded = widths.map((columnWidth, column) => {
      const [cell = '', padding] = [cells[column], ' '.repeat(columnWidth - lengthOf(cells[column]))];
      return RIGHT_ALIGNED.has(header[column] ?? '') ? padding + cell : cell + padding;
    });
    return [...padded, truncate(cells[widths.length] ?? '', room)].join('  ').trimEnd();
  };
  return [colors.bold(line(header)), ...rows.map((row) => (typeof row === 'string' ? row : line(row)))].join('\n');
}
