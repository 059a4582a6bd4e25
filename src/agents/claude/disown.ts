// `disown` leaves no trace in a process. Where no hook saw the command, the transcript is the only witness.
import fs from 'node:fs';
import path from 'node:path';
import { claudeHome } from './session-files';
import { entriesOf, mainTranscriptOf, statOf, subagentsFolder } from './subagents/folders';

/** As a command, in JSON text, and not as a word in a sentence. */
const DISOWN = /(?:[&;]|\\n) {0,16}disown\b/;
const OVERLAP = 32;
const MAX_REMEMBERED = 1000;

/** By path and size, since every scan asks again for as long as the job is listed. */
const answers = new Map<string, boolean>();

export async function mayHaveDisowned(ids: readonly string[], env: NodeJS.ProcessEnv): Promise<boolean> {
  const projects = path.join(claudeHome(env), 'projects');
  const folders = entriesOf(projects).flatMap(({ name }) =>
    ids.filter((id) => /^[\w-]+$/.test(id)).map((id) => subagentsFolder(path.join(projects, name), id)),
  );
  for (const folder of folders) {
    const files = [mainTranscriptOf(folder), ...entriesOf(folder).map(({ name }) => path.join(folder, name))];
    for (const file of files) if (await mentionsDisown(file)) return true;
  }
  return false;
}

async function mentionsDisown(file: string): Promise<boolean> {
  const stats = statOf(file);
  if (!stats?.isFile()) return false;
  const key = `${file} ${stats.size}`;
  if (answers.size > MAX_REMEMBERED) answers.clear();
  const answer = answers.get(key) ?? (await search(file));
  answers.set(key, answer);
  return answer;
}

async function search(file: string): Promise<boolean> {
  let tail = '';
  for await (const chunk of fs.createReadStream(file, 'latin1') as AsyncIterable<string>) {
    if (DISOWN.test(tail + chunk)) return true;
    tail = chunk.slice(-OVERLAP);
  }
  return false;
}
