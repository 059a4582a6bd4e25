// Always…: what happens to what an agent leaves running, and whether one is told.
import * as vscode from 'vscode';
import { formatDuration, parseDuration } from '../../text/format';
import type { App } from '../app';
import { keepUnsavedRulesCurrent } from '../rules/unsaved';
import { flash } from '../ui/notify';
import { readSetting, writeSetting } from '../ui/settings';
import { whileStill } from '../ui/stillness';

type Choice = vscode.QuickPickItem & { apply?: () => Thenable<void> };

const DELAYS = { '10 minutes': '10m', '1 hour': '1h', '8 hours': '8h', '1 day': '1d' };

export async function chooseForLeftovers(app: App): Promise<void> {
  const currentMs = await app.call('reapLeftoversAfter');
  const isTold = readSetting('notifyOnLeftovers');
  const setTo = (value: string | undefined, outcome: string) => async () => {
    await app.call('setReapLeftoversAfter', value);
    await keepUnsavedRulesCurrent(app);
    flash(outcome);
  };
  const marked = (ms: number | undefined, description: string) => ({
    description: ms === currentMs ? `${description} (current)` : description,
    iconPath: new vscode.ThemeIcon(ms === currentMs ? 'check' : 'blank'),
  });

  const isHandWritten = currentMs !== undefined && !Object.values(DELAYS).map(parseDuration).includes(currentMs);
  const choices: Choice[] = [
    {
      label: 'Never end leftovers',
      ...marked(undefined, 'They wait for your review'),
      apply: setTo(undefined, 'Leftovers wait for your review.'),
    },
    ...(isHandWritten
      ? [{ label: `End leftovers after ${formatDuration(currentMs)}`, ...marked(currentMs, 'From the rules') }]
      : []),
    ...Object.entries(DELAYS).map(([words, value]) => ({
      label: `End leftovers after ${words}`,
      ...marked(parseDuration(value), `"reapLeftoversAfter": "${value}"`),
      apply: setTo(
        value,
        `A sweep ends leftovers ${words} after their session, unless they are kept, in use or detached on purpose.`,
      ),
    })),
    { label: '', kind: vscode.QuickPickItemKind.Separator },
    {
      label: isTold ? 'Don’t tell me about leftovers' : 'Tell me about leftovers again',
      description: isTold ? 'They stay in the view' : 'The notice is off',
      iconPath: new vscode.ThemeIcon(isTold ? 'bell-slash' : 'bell'),
      apply: () => writeSetting('notifyOnLeftovers', !isTold),
    },
  ];
  const placeHolder = 'What should happen to what an agent leaves running when it exits?';
  const options = { placeHolder, ignoreFocusOut: true };
  await (await whileStill(async () => vscode.window.showQuickPick(choices, options)))?.apply?.();
}
