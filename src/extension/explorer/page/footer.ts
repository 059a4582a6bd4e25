// Below the table: the selection's actions, the cursor's details, and the chart of its job or session.
import type { Action, NamedTrend, Row } from '../table';
import { ACTIONS, actionsFor } from './actions';
import { chart, describePeriod, describeTrend, type Period } from './chart';
import { byId, element, setText } from './dom';

const HINT = 'Select a row to see its evidence, its command and what can be done with it.';

export function createFooter(onAct: (action: Action) => void) {
  const buttons = ACTIONS.map(({ action, title }) => {
    const button = element('button', { hidden: '' }, title);
    // The first half of a double-click has done it, and may have put another button under the pointer.
    button.addEventListener('click', ({ detail }) => detail < 2 && onAct(action));
    return { action, button };
  });
  const selected = element('span', {});
  byId('actions', HTMLElement).append(...buttons.map(({ button }) => button), selected);
  const details = byId('details', HTMLElement);
  const figure = byId('trend', HTMLElement);

  return {
    drawActions(rows: readonly Row[], cursor: string | undefined): void {
      const offered = actionsFor(rows);
      for (const { action, button } of buttons) button.hidden = !offered.includes(action);
      setText(selected, describeSelection(rows, cursor));
    },
    drawDetails: (text = HINT) => setText(details, text),
    drawTrend(trend: NamedTrend | undefined, period: Period): void {
      figure.hidden = !trend;
      if (!trend) return;
      const { memory, cpu } = describeTrend(trend.samples);
      figure.replaceChildren(
        element('figcaption', {}, `${describePeriod(period)} · ${trend.name}`),
        chart(trend.samples, period),
        element('div', { class: 'legend memory' }, memory),
        element('div', { class: 'legend cpu' }, cpu),
      );
    },
  };
}

/** What the buttons act on, unless that is the row whose details show. */
function describeSelection([first, ...others]: readonly Row[], cursor: string | undefined): string {
  if (others.length > 0) return `${others.length + 1} rows selected`;
  return first && first.id !== cursor ? `${first.cells.name?.text ?? '1 row'} selected` : '';
}
