import * as vscode from 'vscode';

const SCHEME = 'orphan-reaper';
/** By this the manifest gives them a language, whose defaults wrap lines and keep Restricted Mode from boxing each bullet. */
const FOLDER = '/Orphan Reaper';

/** Showing a title again replaces its text. */
export function registerDocuments(subscriptions: vscode.ExtensionContext['subscriptions']) {
  const texts = new Map<string, string>();
  const changes = new vscode.EventEmitter<vscode.Uri>();
  subscriptions.push(
    changes,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changes.event,
      provideTextDocumentContent: (uri) =>
        texts.get(uri.path) ?? 'This is from an earlier window. Run the command again.',
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && texts.delete(uri.path)),
  );
  return async (title: string, text: string): Promise<void> => {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `${FOLDER}/${title}.txt` });
    texts.set(uri.path, `${text}\n`);
    changes.fire(uri);
    await vscode.window.showTextDocument(uri);
  };
}
