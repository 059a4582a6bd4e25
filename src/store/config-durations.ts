// What `parseDuration` accepts as a pattern, which is all that a JSON schema can check.

/** Each unit's length in milliseconds, and its spellings. */
const UNITS: readonly [number, string][] = [
  [1, 'ms|msecs?|milliseconds?'],
  [1000, 's|secs?|seconds?'],
  [60_000, 'm|mins?|minutes?'],
  [3_600_000, 'h|hrs?|hours?'],
  [86_400_000, 'd|days?'],
  [604_800_000, 'w|weeks?'],
  [31_557_600_000, 'y|yrs?|years?'],
];

const NUMBER = String.raw`(?:\d*\.)?\d+`;

/** A schema's pattern takes no flags. */
const inAnyCase = (spellings: string): string =>
  spellings.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);

export function durationPattern(maxMs?: number): string {
  const bounded = UNITS.map(
    ([ms, spellings]) =>
      `${maxMs === undefined ? '' : `(?=${numbersUpTo(maxMs / ms)}(?![\\d.]))`}${NUMBER} *(?:${inAnyCase(spellings)})`,
  );
  return `^(?=.{1,100}$)(?:0|${bounded.join('|')})$`;
}

/** A number is within the limit if it has fewer whole digits, or if the first digit that differs is smaller. */
function numbersUpTo(limit: number): string {
  const [whole = '', fraction = ''] = limit
    .toFixed(20)
    .replace(/^0|0+$/g, '')
    .split('.');
  const smaller = (digits: string, rest: (index: number) => string): string[] =>
    Array.from(digits).flatMap((digit, index) =>
      digit === '0' ? [] : `${digits.slice(0, index)}[0-${Number(digit) - 1}]${rest(index)}`,
    );
  const wholes = [
    ...(whole ? [`\\d{0,${whole.length - 1}}`] : []),
    ...smaller(whole, (index) => `\\d{${whole.length - index - 1}}`),
  ];
  const starts = Array.from({ length: fraction.length + 1 }, (_, length) => `${fraction.slice(0, length)}0*`);
  const fractions = [...smaller(fraction, () => '\\d*'), ...starts];
  const options = [...wholes.map((each) => `${each}(?:\\.\\d+)?`), `${whole}(?:\\.(?:${fractions.join('|')}))?`];
  return `0*(?:${options.join('|')})`;
}
