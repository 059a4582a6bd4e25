import * as vscode from 'vscode';

/** For a shell that never says when it is ready. */
const START_UP_MS = 3000;

/** Shows a new terminal, and resolves once it can be typed into. Undefined where it was closed before that. */
export async function openTerminal(options: vscode.TerminalOptions): Promise<vscode.Terminal | undefined> {
  // Other extensions send a new terminal a line of their own, such as Python's activation, whose Enter would run ours.
  // They leave alone one that was created hidden.
  const terminal = vscode.window.createTerminal({ ...options, hideFromUser: true });
  terminal.show();
  await untilPrompt(terminal);
  return terminal.exitStatus ? undefined : terminal;
}

/** What is typed sooner could be taken as the answer to a question that the shell's start-up files ask. */
function untilPrompt(terminal: vscode.Terminal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(finish, START_UP_MS);
    const listener = vscode.window.onDidChangeTerminalShellIntegration(
      (event) => event.terminal === terminal && finish(),
    );
    function finish(): void {
      clearTimeout(timer);
      listener.dispose();
      resolve();
    }
  });
}
