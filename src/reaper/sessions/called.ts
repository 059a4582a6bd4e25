import { InputError } from '../../text/errors';
import type { SessionView } from '../report';

/** The one that a person means by what they were shown: its name, title, key or id, or its agent's PID. */
export function sessionCalled<
  View extends Pick<SessionView, 'key' | 'name' | 'title'> & Partial<Pick<SessionView, 'ids' | 'owner'>>,
>(views: readonly View[], text: string, lister = '"orphan-reaper sessions" lists them'): View {
  const named = views.filter(({ key, name, ids = [], owner }) =>
    [key, name, ...ids, String(owner?.pid ?? key)].includes(text),
  );
  // Namesakes are shown as "shop (4711)".
  const similar = views.filter(({ name, title }) => title === text || name.replace(/ \(\w+\)$/, '') === text);
  const [found, ...others] = named.length > 0 ? named : similar;
  if (!found) throw new InputError(`No session is "${text}". ${lister}`);
  if (others.length > 0) {
    const keys = [found, ...others].map(({ key, title }) => (title ? `${key} ("${title}")` : key));
    throw new InputError(`Several sessions are "${text}". Use a key: ${keys.join(', ')}`);
  }
  return found;
}
