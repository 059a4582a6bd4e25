import { hideSecretArguments, redact } from './redact';

const DEFAULT_LENGTH = 1000;
const ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };
// Control characters, line separators, direction overrides and unpaired surrogates.
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/gu;

const MAX_REMEMBERED = 500;
const MAX_REMEMBERED_LENGTH = 200;
/** A scan has the same few reasons, names and folders hundreds of times. */
const remembered = new Map<string, string>();

/** Makes foreign text fit to show or store: secrets redacted, control characters spelt out, at most `max` long. */
export function cleanText(text: string, max = DEFAULT_LENGTH): string {
  if (text.length > MAX_REMEMBERED_LENGTH) return shorten(clean(text, max), max);
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  const cleaned = remembered.get(text) ?? clean(text, max);
  remembered.set(text, cleaned);
  return shorten(cleaned, max);
}

function clean(text: string, max: number): string {
  const limit = max + DEFAULT_LENGTH;
  // A cut can split a secret from the text that gives it away, so the word at the cut goes too.
  const head = text.length > limit ? `${text.slice(0, limit).replace(/\s\S{1,512}$/, ' ')}…` : text;
  return redact(head).replace(UNPRINTABLE, spell);
}

export const cleanCommand = (info: { command: string; argv?: readonly string[] }, max?: number): string =>
  cleanText(info.argv ? hideSecretArguments(info.argv).join(' ') : info.command, max);

export const shorten = (text: string, max: number): string =>
  text.length > max ? `${text.slice(0, max - 1).replace(/\p{Cs}$/u, '')}…` : text;

const spell = (character: string): string =>
  ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
