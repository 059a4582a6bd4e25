/** A shell sets it to the program that it starts, and that program's own children inherit it. */
export const DETACH_VARIABLE = '_';

export const wasLaunchedDetached = (env?: Readonly<Record<string, string>>): boolean =>
  /(^|[\\/])g?(nohup|setsid)(\.exe)?$/.test(env?.[DETACH_VARIABLE] ?? '');
