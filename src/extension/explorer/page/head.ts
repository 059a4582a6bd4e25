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

  // A narrow page hides some.
  const visible = () => headers.filter(({ cell }) => cell.checkVisibility());

  head.addEventListener('keydown', ({ key, target }) => {
    const step = Number(key === 'ArrowRight') - Number(key === 'ArrowLeft');
    const shown = visible();
    const next = shown[shown.findIndex(({ button }) => button === target) + step]?.button;
    if (!next) return;
    for (const { button } of headers) button.tabIndex = button === next ? 0 : -1;
    next.focus();
  });

  return function draw({ sortBy, isDescending }: Arrangement, period: Period): void {
    const direction = isDescending ? 'descending' : 'ascending';
    const focused = headers.find(({ button }) => button === document.activeElement);
    const stop = (focused ?? visible().find(({ key }) => key === sortBy))?.key ?? 'name';
    for (const { key, button, cell } of headers) {
      setAttributes(cell, { 'aria-sort': key === sortBy ? direction : undefined });
      button.tabIndex = key === stop ? 0 : -1;
    }
    setText(charts, describePeriod(period));
  };
}
