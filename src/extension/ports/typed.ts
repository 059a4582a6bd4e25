// What a person types or pastes into Who Has This Port…, and the choices that it leaves.
const MAX_PORT = 65_535;

/** The surest first. A pasted error has other numbers after colons, such as "net.js:1872:16" or a time of day. */
const FORMS = [
  /^(\d+)$/,
  // "port 3000", "PORT=3000", "port: 3000"
  /\bport\W{0,3}(\d+)/i,
  // "http://shop.test:3000", "127.0.0.1:3000", "[::1]:3000", ":::3000", "*:3000"
  /(?:\/\/[\w.-]+|localhost|\d\.\d+\.\d+\.\d+|[\]:*]):(\d+)(?![\d\]])/i,
  // Python's "('127.0.0.1', 8000)"
  /\('[\w.:]*', (\d+)/,
  // "listen tcp :8080", "shop.test:3000/cart"
  /(?:^[a-z][\w.-]*|^|\s):(\d+)/i,
];

interface Choice {
  /** Absent where the line only says why there is nothing to look up. */
  port?: number;
  label: string;
  description: string;
  detail?: string;
}

/** Never empty once something is typed. A typed port is on top, so that Enter on 80 never answers for 8080. */
export function choicesForTyped(typed: string, inUse: readonly Choice[]): Choice[] {
  const text = typed.trim();
  if (text === '') return [...inUse];
  const digits = FORMS.map((form) => form.exec(text)?.[1]).find(Boolean);
  if (digits === undefined) {
    const words = text.toLowerCase().split(/\s+/);
    const named = inUse.filter(({ label, description, detail = '' }) =>
      words.every((word) => `${label} ${description} ${detail}`.toLowerCase().includes(word)),
    );
    return named.length > 0 ? named : [{ label: 'That names no port', description: 'Type its number, such as 3000' }];
  }
  const port = Number(digits);
  if (port < 1 || port > MAX_PORT) {
    return [{ label: `There is no port ${digits}`, description: `Ports go from 1 to ${MAX_PORT}` }];
  }
  const exact = inUse.find((each) => each.port === port) ?? { port, label: `:${port}`, description: 'Look it up' };
  return [exact, ...inUse.filter((each) => each !== exact && String(each.port).startsWith(String(port)))];
}
