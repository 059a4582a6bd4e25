const WORD_JOINER = '\u2060';

/**
 * Quick picks and the status bar draw `$(name)` as an icon, and notifications turn `[text](command:id)` into a link.
 * An invisible character before the parenthesis keeps both as the text that they are.
 */
export const inert = (text: string): string => text.replace(/(?<=[$\]])\(/g, `${WORD_JOINER}(`);
