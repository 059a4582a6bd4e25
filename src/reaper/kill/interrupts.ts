// Signals belong to whoever owns the process, so the reaper handles none until its own command line or hook asks for that.
let isAsked = false;

/** From now on Ctrl+C, TERM and a hang-up wait until a kill that is under way is recorded, and release the locks. */
export function handleInterrupts(): void {
  isAsked = true;
}

export const mayHandleInterrupts = (): boolean => isAsked;
