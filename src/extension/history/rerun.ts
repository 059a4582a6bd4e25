// What Run Again types, and what it must admit about that.
import { cleanText } from '../../text/clean';
import { REDACTED } from '../../text/redact';

export interface Rerun {
  name: string;
  command: string;
  cwd?: string;
  /** `command` is only what the program called itself, such as "next-server (v15.1.0)". */
  isTitle?: boolean;
  isFolderUnsure?: boolean;
  /** False for an entry that has only the arguments joined by spaces. */
  hasQuotes: boolean;
}

/** A terminal takes a line break for Enter, and other control characters for keys too, so none is ever typed. */
export const textToType = ({ command }: Rerun): string => cleanText(command);

/** How the typed text may differ from the command that ran, a sentence each. */
export function caveatsOf(rerun: Rerun, platform: NodeJS.Platform = process.platform): string[] {
  const text = textToType(rerun);
  // On Windows a backslash mostly begins a folder's name.
  const spelt = (platform === 'win32' ? /\\u[\da-f]{4}|\s\\n|\\n\s/ : /\\(?:[nrt]|u[\da-f]{4})/).exec(text)?.[0].trim();
  // macOS gives a process's arguments only as one line.
  const lacksQuotes = platform === 'darwin' || (!rerun.hasQuotes && platform !== 'win32');
  return [
    text.includes(REDACTED) && `Secrets were not stored: replace each ${REDACTED}.`,
    text.endsWith('…') && 'It was too long to store, so its end is missing.',
    spelt !== undefined && `${spelt} may stand for a line break or another control character.`,
    lacksQuotes && text.includes(' ') && 'Any quotes that it had were not recorded.',
    rerun.isFolderUnsure === true && 'It may have been started in another folder than this one.',
  ].filter((caveat) => caveat !== false);
}
