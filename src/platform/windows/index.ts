import { messageOf } from '../../text/errors';
import type { Platform } from '../types';
import { loadApi } from './api';
import { createFallbackPlatform } from './fallback';
import { createNativePlatform } from './native';

/** Loads the addon, so call it only when a back end is needed. */
export function createWindowsPlatform(): Platform {
  try {
    return createNativePlatform(loadApi());
  } catch (error) {
    return createFallbackPlatform(`It did not load: ${messageOf(error).split('\n', 1)[0] ?? ''}`);
  }
}
