// A rule that is added while the rules file has unsaved edits would be dropped by the next save. So what changes in the
// file, through any window or the command line, is repeated in the unsaved text.
import * as vscode from 'vscode';
import type { App } from '../app';

/** For each edited rules file, the saved text that its edits are based on. */
const bases = new Map<vscode.TextDocument, Promise<string | undefined>>();

export function followUnsavedRules(app: App): void {
  function follow(document: vscode.TextDocument): void {
    if (!document.isDirty) bases.delete(document);
    else if (!bases.has(document) && document.uri.path.endsWith('/config.json')) {
      bases.set(document, savedText(app, document));
    }
  }
  vscode.workspace.textDocuments.forEach(follow);
  app.context.subscriptions.push(
    vscode.workspace.onDidOpenTextDocument(follow),
    vscode.workspace.onDidChangeTextDocument(({ document }) => follow(document)),
    vscode.workspace.onDidCloseTextDocument((document) => bases.delete(document)),
    vscode.workspace.onWillSaveTextDocument((event) => {
      if (bases.has(event.document)) event.waitUntil(editsFor(app, event.document));
    }),
  );
}

export async function keepUnsavedRulesCurrent(app: App): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  for (const document of bases.keys()) edit.set(document.uri, await editsFor(app, document));
  if (edit.size > 0) await vscode.workspace.applyEdit(edit);
}

/** Undefined for another program's config.json, and for rules that cannot be read. */
async function savedText(app: App, { uri }: vscode.TextDocument): Promise<string | undefined> {
  return app.call('savedRules', uri.fsPath).catch(() => undefined);
}

async function editsFor(app: App, document: vscode.TextDocument): Promise<vscode.TextEdit[]> {
  const [before, now] = [await bases.get(document), await savedText(app, document)];
  if (before === undefined || now === undefined || before === now) return [];
  bases.set(document, Promise.resolve(now));
  const text = await app.call('carryOver', before, now, document.getText());
  return [vscode.TextEdit.replace(new vscode.Range(0, 0, document.lineCount, 0), text)];
}
