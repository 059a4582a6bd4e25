// Every notification goes through here, because VS Code would follow a command link in one.
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { ConfigError, messageOf } from '../../text/errors';
import { inert } from './words';

export const VIEW_ID = 'orphanReaper.orphans';

export interface Question {
  message: string;
  detail: string;
}

export type Buttons = Record<string, () => unknown>;

const SHOW = { info: 'showInformationMessage', warning: 'showWarningMessage', error: 'showErrorMessage' } as const;

/** Returns at once: a notification that nobody dismisses never resolves. */
export function notify(level: keyof typeof SHOW, message: string, buttons: Buttons = {}): void {
  Promise.resolve(vscode.window[SHOW[level]](inert(message), ...Object.keys(buttons)))
    .then((choice) => choice && buttons[choice]?.())
    .catch(notifyOfError);
}

/** With a button, since a notification with none is cut to one line. */
export const notifyOfError = (error: unknown): void =>
  notify(
    'error',
    messageOf(error),
    error instanceof ConfigError ? { 'Open Rules': runs('openRules') } : { 'Show Log': runs('showLog') },
  );

/** Before a notice that only one window gives: longer than any poll, so that the one in focus gets there first. */
export async function yieldToFocusedWindow(): Promise<void> {
  if (!vscode.window.state.focused) await sleep(6000);
}

const answers = new vscode.EventEmitter<void>();
/** A question has closed, whatever the answer. */
export const onAnswer = answers.event;

/** Resolves to the button that was pressed, as it was given. */
export async function ask({ message, detail }: Question, ...buttons: string[]): Promise<string | undefined> {
  const options = { modal: true, detail: inert(detail) };
  const pressed = await vscode.window.showWarningMessage(inert(message), options, ...buttons.map(inert));
  answers.fire();
  return buttons.find((button) => inert(button) === pressed);
}

/** For an outcome that the person has just asked for and that needs no answer. */
export const flash = (message: string): void => void vscode.window.setStatusBarMessage(inert(message), 6000);

export const withProgress = <T>(work: Promise<T>): Thenable<T> =>
  vscode.window.withProgress({ location: { viewId: VIEW_ID } }, () => work);

/** A button that runs one of this extension's commands. */
export const runs =
  (name: string, ...args: unknown[]) =>
  () =>
    vscode.commands.executeCommand(`orphanReaper.${name}`, ...args);
