// Gemini CLI stores a conversation in tmp/PROJECT/chats/session-TIME-ID.jsonl, with the first eight letters of its id.
import path from 'node:path';
import { listFolder } from '../../files/read';
import type { AgentTranscript } from '../conversation-types';

export const transcript: AgentTranscript = {
  fileOf: (id, home) =>
    listFolder(path.join(home, 'tmp'))
      .map((project) => path.join(home, 'tmp', project, 'chats'))
      .flatMap((chats) => listFolder(chats).map((name) => path.join(chats, name)))
      .findLast((file) => file.endsWith(`-${id.slice(0, 8)}.jsonl`)),
  // A reply that waits for a permission looks like a turn's last, so only the hooks tell when it is idle.
  phaseAfter: ({ type }) => (type === 'gemini' ? 'prompted' : undefined),
};
