// The column headers, which are one stop for Tab.
import type { Column } from '../table';
import type { Arrangement } from './arrange';
import { describePeriod, type Period } from './chart';
import { COLUMNS } from './columns';
import { byId, element, setAttributes, setText } from './dom';

export function createHead(onSort: (column: Column, isAmount: boolean) => void) {
  const headers = COLUMNS.map(({ key, title, isAmount = false }) => {
    const button = element('button', {}, title);
    button.addEventListener('click', () => onSort(key, isAmount));
    return { key, button, cell: element('div', { role: 'columnheader', class: key }, button) };
  });
  const charts = element('div', { role: 'columnheader', class: 'chart' });
  const head = byId('head', HTMLElement);
  head.append(...headers.map(({ cell }) => cell), charts);

  head.addEventListener('keydown', ({ key, target }) => {
    const step = Number(key === 'ArrowRight') - Number(key === 'ArrowLeft');
    const next = headers[headers.findIndex(({ button }) => button === target) + step]?.button;
    if (!next) return;
    for (const { button } of headers) button.tabIndex = button === next ? 0 : -1;
    next.focus();
  });

  return function draw({ sortBy, isDescending }: Arrangement, period: Period): void {
    const direction = isDescending ? 'descending' : 'ascending';
    const stop = headers.find(({ button }) => button === document.activeElement)?.key ?? sortBy;
    for (const { key, button, cell } of headers) {
      setAttributes(cell, { 'aria-sort': key === sortBy ? direction : undefined });
      button.tabIndex = key === stop ? 0 : -1;
    }
    setText(charts, describePeriod(period));
  };
}
