import type { StoredSession } from '../../store/sessions';
import type { Facts, Session } from '../judge/types';

export interface ResolvedSession extends Session {
  stored?: StoredSession;
  /** The agent's own file is there, which it removes on a clean exit. */
  hasFile?: boolean;
  /** When that file says that it started, in milliseconds since the epoch. */
  statedStart?: number;
  /** The conversations that are either this one's or another live session's. */
  possibleIds?: string[];
}

export interface ResolvedFacts extends Facts {
  sessions: readonly ResolvedSession[];
}
