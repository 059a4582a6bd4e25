// An agent's files and events are internals that change between releases, so any field may be missing or of another type.
export type Fields = Readonly<Record<string, unknown>>;

export const asFields = (value: unknown): Fields => (typeof value === 'object' && value ? (value as Fields) : {});

export const asText = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** An agent, session or task id. These become parts of file names, and of messages to a model. */
export const asId = (value: unknown): string | undefined =>
  typeof value === 'string' && /^\w[\w@.-]{0,99}$/.test(value) ? value : undefined;

export function parseFields(text: string): Fields | undefined {
  const json = text.trim();
  // Spares the cost of an exception for each line of a file that is not JSON at all.
  if (!json.startsWith('{') || !json.endsWith('}')) return undefined;
  try {
    return JSON.parse(json) as Fields;
  } catch {
    return undefined;
  }
}
