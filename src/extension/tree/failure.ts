// The extension host draws this by itself when the worker has crashed, so it imports none of the other models.
import { inert } from '../ui/words';
import type { Row, View } from './node';

const ROW: Row = {
  id: 'failure',
  label: 'Scan failed',
  description: 'sweeps are on hold',
  icon: { codicon: 'error', color: 'list.errorForeground' },
  actions: ['openRules', 'refresh'],
  hasChildren: false,
};

export function failureView(error: string): View {
  return {
    levels: new Map([['', JSON.stringify([ROW])]]),
    message: inert(error),
    zombies: { text: '$(error) Orphan scan failed', tooltip: inert(error), isError: true },
    isPaused: false,
    kindsSeen: [],
  };
}
