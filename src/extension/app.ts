import type * as vscode from 'vscode';
import type { Call } from './scanner';
import type { ShowDocument } from './ui/documents';

/** What commands and automatic work share. */
export interface App {
  call: Call;
  log: vscode.LogOutputChannel;
  showDocument: ShowDocument;
  /** For work that nobody asked for: its failure goes to the log, not to a notification. */
  inBackground(work: Promise<unknown>): void;
}
