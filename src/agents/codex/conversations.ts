// Codex's conversations, by the locks on their threads and the first row of each thread's file.
import { listFolder, statOf } from '../../files/read';
import { asText } from '../../text/fields';
import type { AgentMode } from '../hook-types';
import type { Conversation } from '../types';
import { headOf, locksFolder, readMeta, rolloutOf, timeOfId } from './rollouts';

/** By the `originator` of a thread. The others are editors and apps. */
const MODES: Partial<Record<string, AgentMode>> = { 'codex-tui': 'interactive', codex_exec: 'one-shot' };

interface Thread extends Pick<Conversation, 'workspace' | 'mode'> {
  file: string;
  /** For a subagent's thread: the one that it works for. */
  above?: string;
}

/** A first row never changes. */
const threads = new Map<string, Thread>();

/** A conversation has no file before its first prompt, and is left out until then. */
export async function readConversations(home: string, ids: readonly string[]): Promise<Conversation[]> {
  // Older releases keep no locks, so of their conversations nothing can be said.
  if (!statOf(locksFolder(home))) return [];
  const held = new Set(listFolder(locksFolder(home)).flatMap((name) => /^([\da-f-]+)\.lock$/.exec(name)?.[1] ?? []));
  const conversations: Conversation[] = [];
  // A subagent that is still loaded holds its conversation too, and this loop goes on to what it adds.
  const wanted = new Set([...held, ...ids]);
  for (const id of wanted) {
    const thread = await threadOf(home, id);
    if (thread?.above !== undefined) {
      wanted.add(thread.above);
      if (held.has(id)) held.add(thread.above);
    } else if (thread) {
      const { file, workspace, mode } = thread;
      const writtenAt = statOf(file)?.mtimeMs ?? 0;
      conversations.push({ id, workspace, mode, startedAt: timeOfId(id), writtenAt, isHeld: false });
    }
  }
  return conversations.map((conversation) => ({ ...conversation, isHeld: held.has(conversation.id) }));
}

async function threadOf(home: string, id: string): Promise<Thread | undefined> {
  const key = `${id} ${home}`;
  const file = threads.has(key) ? undefined : rolloutOf(home, id);
  const meta = file && (await readMeta(file, statOf(file)?.size ?? 0));
  if (file && meta) {
    const head = headOf(meta);
    const mode = MODES[asText(meta.originator) ?? ''] ?? 'hosted';
    threads.set(key, { file, workspace: asText(meta.cwd), mode, above: head?.sessionId ?? head?.parentId });
  }
  return threads.get(key);
}
