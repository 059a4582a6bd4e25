import { removeExtensionSchedule } from '../schedule';
import { removeExtensionHooks, type InstallContext } from './install';

/** Takes out what the extension has installed. One failure does not keep the rest from being removed. */
export async function removeExtensionInstalls(context: InstallContext): Promise<void> {
  // The hooks come last, since they take the runtime copy with them once nothing else uses it.
  try {
    await removeExtensionSchedule(context);
  } finally {
    await removeExtensionHooks(context);
  }
}
