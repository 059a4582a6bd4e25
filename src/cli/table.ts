import { stripVTControlCharacters } from 'node:util';
import { shorten } from '../text/clean';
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
  const room = Math.min(Math.max(MIN_LAST_COLUMN, screenWidth() - indent), text.length);
  return (text.match(new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S+`, 'g')) ?? []).map(
    (line) => ' '.repeat(indent) + line,
  );
}

/** On a terminal the last column, which must have no colour, is cut to fit. */
export function renderTable(header: readonly string[], rows: readonly TableRow[], width = screenWidth()): string {
  const lengthOf = (cell = ''): number => stripVTControlCharacters(cell).length;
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
    return [...padded, shorten(cells[widths.length] ?? '', room)].join('  ').trimEnd();
  };
  return [colors.bold(line(header)), ...rows.map((row) => (typeof row === 'string' ? row : line(row)))].join('\n');
}
