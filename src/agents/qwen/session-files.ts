// Qwen Code keeps sessions/PID.json while it runs and removes it on a clean exit. The file also holds a secret, which
// the schema leaves out.
import path from 'node:path';
import * as v from 'valibot';
import { listFolder, statOf } from '../../files/read';
import { asId } from '../../text/fields';
import { perProcessFiles, statedSession } from '../session-files';

const schema = v.object({ ...statedSession, procStart: v.nullish(v.string()), pidNs: v.nullish(v.number()) });

export const sessionFiles = perProcessFiles(schema, ({ procStart, pidNs }) => ({
  // BOOT-ID:TICKS
  ticks: Number(procStart?.split(':').at(-1)),
  namespace: pidNs?.toString(),
}));

/** These sessions' transcripts, and their subagents'. */
export const transcriptsOf = (ids: readonly string[], home: string): string[] =>
  listFolder(path.join(home, 'projects'))
    .flatMap((name) =>
      ids.filter(asId).flatMap((id) => {
        const project = path.join(home, 'projects', name);
        const subagents = path.join(project, 'subagents', id);
        const theirs = listFolder(subagents).map((file) => path.join(subagents, file));
        return [path.join(project, 'chats', `${id}.jsonl`), ...theirs];
      }),
    )
    .filter((file) => statOf(file)?.isFile());
