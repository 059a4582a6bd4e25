import * as vscode from 'vscode';
import { notifyOfError, type Buttons } from './notify';

const SCHEME = 'orphan-reaper';
/** By this the manifest gives them a language, whose defaults wrap lines and keep Restricted Mode from boxing each bullet. */
const FOLDER = '/Orphan Reaper';
const PRESS = 'orphanReaper.document.press';

export interface DocumentOptions {
  /** Shown above the first line. */
  buttons?: Buttons;
  /** Replaces the text where it is open, and brings up no tab. */
  isRevision?: boolean;
}

/** Showing a title again replaces its text. */
export function registerDocuments(subscriptions: vscode.ExtensionContext['subscriptions']) {
  const documents = new Map<string, { text: string; buttons: Buttons }>();
  const changes = new vscode.EventEmitter<vscode.Uri>();
  subscriptions.push(
    changes,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changes.event,
      provideTextDocumentContent: (uri) =>
        documents.get(uri.path)?.text ?? 'This is from an earlier window. Run the command again.',
    }),
    vscode.languages.registerCodeLensProvider(
      { scheme: SCHEME },
      {
        provideCodeLenses: ({ uri }) =>
          Object.keys(documents.get(uri.path)?.buttons ?? {}).map(
            (title) =>
              new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), {
                title,
                command: PRESS,
                arguments: [uri.path, title],
              }),
          ),
      },
    ),
    vscode.commands.registerCommand(PRESS, (path: string, title: string) =>
      Promise.resolve(documents.get(path)?.buttons[title]?.()).catch(notifyOfError),
    ),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && documents.delete(uri.path)),
  );
  return async (title: string, text: string, { buttons = {}, isRevision }: DocumentOptions = {}): Promise<void> => {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `${FOLDER}/${title}.txt` });
    if (isRevision && !documents.has(uri.path)) return;
    documents.set(uri.path, { text: `${text}\n`, buttons });
    changes.fire(uri);
    if (!isRevision) await vscode.window.showTextDocument(uri);
  };
}
