import type * as vscode from 'vscode';
import type { DocumentOptions } from './ui/documents';
import type { Call, WorkerEvent } from './worker/protocol';

export interface RowRef {
  id: string;
}

/** A row's command gets the row and the selection from the tree. From the palette it gets neither. */
export type CommandHandler = (app: App, row?: RowRef, selection?: RowRef[]) => unknown;

/** What the features share. Each is a folder whose `register` gets this, and may resolve once its start-up work is done. */
export interface App {
  context: vscode.ExtensionContext;
  call: Call;
  onEvent: vscode.Event<WorkerEvent>;
  log: vscode.LogOutputChannel;
  /** Each is `orphanReaper.NAME` in the manifest. */
  addCommands(commands: Record<string, CommandHandler>): void;
  /** Read-only plain text in an editor tab. */
  showDocument(title: string, text: string, options?: DocumentOptions): Promise<void>;
  /** The rows that are selected in the view, while it is on screen. */
  selection(): readonly RowRef[];
  /** For work that nobody asked for: its failure goes to the log, not to a notification. */
  inBackground(work: Promise<unknown>): void;
  /** Resolves once the window has been recorded and has scanned. */
  scanned: Promise<void>;
}
