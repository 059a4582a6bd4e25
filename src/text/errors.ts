/** Bad usage, config or input: the person can mend it. The command line exits with 2. */
export class InputError extends Error {
  override name = 'InputError';
}

/** The rules file is wrong or cannot be read. */
export class ConfigError extends InputError {
  override name = 'ConfigError';
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` of a system error, such as ENOENT. */
export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;
