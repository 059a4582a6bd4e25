// The Process Explorer and the History view as a person uses them.
import { until } from '../../real-agents/rig/wait.mjs';

export function explorerIn({ page, run }) {
  const frame = page.frameLocator('iframe.webview').frameLocator('#active-frame');
  const rows = frame.locator('#rows').getByRole('row');
  const cells = (column) => rows.locator(`> .${column}`).allTextContents();
  return {
    frame,
    rows,
    cells,
    grid: frame.getByRole('treegrid'),
    filter: frame.getByRole('textbox', { name: 'Filter' }),
    grouped: frame.getByRole('checkbox', { name: 'Group by session' }),
    details: frame.getByRole('region', { name: 'Details' }),
    /** A process's row by its fixture, or a group's by its name. */
    row: (what) =>
      frame.getByRole('row', { name: new RegExp(what.pid ? `, PID ${what.pid},` : `^${what}(?!, PID)[ ,]`) }),
    button: (name) => frame.getByRole('button', { name, exact: true }),
    async open() {
      await run('Open Process Explorer');
      await frame.locator('#count', { hasText: 'process' }).waitFor();
    },
    async untilColumn(column, expected) {
      let seen;
      const matches = async () => (seen = (await cells(column)).join(' | ')) === expected.join(' | ');
      await until(() => `the column ${column} to read ${expected.join(' | ')}, not ${seen}`, matches);
    },
  };
}

export function historyIn({ page }) {
  const view = page.locator('.sidebar .pane', { has: page.locator('.pane-header', { hasText: 'History' }) });
  return { view, row: (text) => view.getByRole('treeitem').filter({ hasText: text }) };
}
