// A subagent's transcript as a read-only document, which follows the subagent while it is on screen.
import * as vscode from 'vscode';
import { messageOf } from '../../text/errors';
import type { App } from '../app';

const SCHEME = 'orphan-reaper-transcript';
const FOLLOW_MS = 1000;

export type OpenTranscript = (id: string, title: string) => Promise<void>;

export function registerTranscripts(app: App): OpenTranscript {
  const changes = new vscode.EventEmitter<vscode.Uri>();
  const texts = new Map<string, string>();
  let timer: NodeJS.Timeout | undefined;

  const editors = () => vscode.window.visibleTextEditors.filter(({ document }) => document.uri.scheme === SCHEME);

  /** One that has left the table keeps its last text. */
  async function load({ query: id }: vscode.Uri): Promise<string> {
    const text = await app.call('readTranscript', id).catch((error: unknown) => texts.get(id) ?? messageOf(error));
    texts.set(id, text);
    return text;
  }

  /** The editors that showed the last line when their text was last asked to change. */
  const following = new WeakSet<vscode.TextEditor>();

  async function follow(): Promise<void> {
    for (const editor of editors()) {
      const { uri } = editor.document;
      if (texts.get(uri.query) === (await load(uri))) continue;
      if (showsEnd(editor)) following.add(editor);
      else following.delete(editor);
      changes.fire(uri);
    }
  }

  function schedule(): void {
    if (timer || editors().length === 0) return;
    const again = () => {
      timer = undefined;
      schedule();
    };
    timer = setTimeout(() => app.inBackground(follow().finally(again)), FOLLOW_MS);
  }

  app.context.subscriptions.push(
    changes,
    { dispose: () => clearTimeout(timer) },
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changes.event,
      provideTextDocumentContent: (uri) => texts.get(uri.query) ?? load(uri),
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      for (const editor of editors()) if (editor.document === document && following.has(editor)) revealEnd(editor);
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && texts.delete(uri.query)),
    vscode.window.onDidChangeVisibleTextEditors(schedule),
  );
  schedule();

  return async (id, title) => {
    // The manifest gives documents in this folder a language that wraps lines.
    const path = `/Orphan Reaper/${title.replace(/[\\/]/g, ' ')}.txt`;
    const uri = vscode.Uri.from({ scheme: SCHEME, path, query: id });
    texts.set(id, await app.call('readTranscript', id));
    changes.fire(uri);
    const editor = await vscode.window.showTextDocument(uri);
    // Any key scrolls to the cursor, which at the top would end the following.
    editor.selection = endOf(editor);
    following.add(editor);
    revealEnd(editor);
  };
}

const showsEnd = ({ visibleRanges, document }: vscode.TextEditor): boolean =>
  (visibleRanges.at(-1)?.end.line ?? 0) >= document.lineCount - 2;

function endOf({ document }: vscode.TextEditor): vscode.Selection {
  const { end } = document.lineAt(document.lineCount - 1).range;
  return new vscode.Selection(end, end);
}

const revealEnd = (editor: vscode.TextEditor): void => editor.revealRange(endOf(editor));
