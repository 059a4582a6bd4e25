import type { Column } from '../table';

/** Left to right. A first click sorts an amount with the largest on top. */
export const COLUMNS: readonly { key: Column; title: string; isAmount?: boolean }[] = [
  { key: 'name', title: 'Name' },
  { key: 'pid', title: 'PID' },
  { key: 'session', title: 'Session' },
  { key: 'verdict', title: 'Verdict' },
  { key: 'ports', title: 'Ports' },
  { key: 'memory', title: 'Memory', isAmount: true },
  { key: 'cpu', title: 'CPU', isAmount: true },
  { key: 'age', title: 'Age', isAmount: true },
  { key: 'folder', title: 'Folder' },
];
