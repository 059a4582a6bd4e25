import path from 'node:path';

/** A file under System32. PATH and the working folder are never searched. */
export const systemFile = (relative: string): string =>
  path.win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', relative);
