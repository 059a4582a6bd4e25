import { createReaper } from '../api';

export const reaper = createReaper({ handleSignals: true });
