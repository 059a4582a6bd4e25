// Brings a conversation back in a new terminal.
import * as vscode from 'vscode';
import type { ResumableSession } from '../../api';
import { describeSubject, formatPorts, nameState } from '../../api/presenting';
import { shorten } from '../../text/clean';
import { quoteWord } from '../../text/shell';
import type { App, CommandHandler, RowRef } from '../app';
import { runAgain } from '../history/run-again';
import { notify, withProgress } from '../ui/notify';
import { subjectsOf } from '../ui/rows';
import { openTerminal } from '../ui/terminal';
import { atMost, dotted, inert } from '../ui/words';

/** Until a scan sees its agent, a second click would start the conversation twice. */
const STARTING_MS = 10_000;
const startedAt = new Map<string, number>();

/** A notification's button passes the session's key as `session`. */
export const resumeSession: CommandHandler = async (app, row?: RowRef & { session?: string }) => {
  const [subject] =
    row && row.session === undefined ? await subjectsOf(app, { action: 'resume', placeHolder: '' }, row) : [];
  const key = row ? (row.session ?? (subject?.parked ?? subject?.session)?.key) : await pick(app);
  if (key !== undefined) await resume(app, key);
};

async function pick(app: App): Promise<string | undefined> {
  const items = (await withProgress(app.call('resumable'))).map((session) => ({
    key: session.key,
    label: inert(session.name),
    description: inert(
      dotted(
        session.label,
        session.state === 'parked' ? 'parked' : nameState({ state: session.state }),
        ...describeSubject(session),
      ),
    ),
    detail: inert(session.workspace),
  }));
  if (items.length === 0) notify('info', 'No session is parked, and none that has ended can be resumed.');
  else {
    return (
      await vscode.window.showQuickPick(items, {
        placeHolder: 'Which conversation should be resumed?',
        matchOnDescription: true,
      })
    )?.key;
  }
  return undefined;
}

export async function resume(app: App, key: string): Promise<void> {
  if (performance.now() - (startedAt.get(key) ?? -Infinity) < STARTING_MS) return;
  startedAt.set(key, performance.now());
  const { session, words, env, cwd } = await app.call('findResumption', key).catch((error: unknown) => {
    startedAt.delete(key);
    throw error;
  });
  const terminal = await openTerminal({ name: session.name, cwd, env });
  terminal?.sendText(commandLineFor(words, vscode.env.shell));
  const { jobs, leftOut } = session;
  const notes = [
    leftOut.length > 0 && `Not carried over: ${leftOut.join(' ')}.`,
    jobs.length > 0 &&
      `${session.name} had these jobs, which were not started: ${atMost(
        jobs.map(({ command }) => shorten(command, 60)),
        3,
      ).join(', ')}.`,
  ].filter(Boolean);
  if (notes.length > 0) notify('info', notes.join(' '), jobs.length > 0 ? { 'Run Again…': () => offerJobs(jobs) } : {});
}

async function offerJobs(jobs: ResumableSession['jobs']): Promise<void> {
  const items = jobs.map((job) => ({
    job,
    label: inert(job.command),
    description: formatPorts(job.ports),
    picked: true,
  }));
  const placeHolder = 'Each is typed into a terminal of its own, where Enter runs it';
  const picked =
    items.length === 1 ? items : await vscode.window.showQuickPick(items, { placeHolder, canPickMany: true });
  for (const { job } of picked ?? []) await runAgain({ ...job, hasQuotes: true });
}

/** Windows' own shells quote in their own ways. */
function commandLineFor(words: readonly string[], shell: string): string {
  const quoteBy = (quote: (word: string) => string) =>
    words.map((word) => (/^[\w=:./\\-]+$/.test(word) ? word : quote(word))).join(' ');
  if (/(?:pwsh|powershell)(?:\.exe)?$/i.test(shell)) {
    return `& ${quoteBy((word) => `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`)}`;
  }
  return /cmd\.exe$/i.test(shell)
    ? quoteBy((word) => `"${word.replaceAll('"', '""')}"`)
    : words.map(quoteWord).join(' ');
}
