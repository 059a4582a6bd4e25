// Our entries in the text of an agent's settings.
import { isDeepStrictEqual } from 'node:util';
import { append, nodeAt, remove, type Location } from '../../store/jsonc-edit';
import { asFields, asText } from '../../text/fields';
import type { HookGroups } from '../table';
import { parseSettings } from './settings-file';

const OUR_COMMAND = /[\\/]orphan-reaper-hook(\.cmd)?['"] [a-z]+ /;

/** One of our entries: where it is, and the item that it would be if it were alone in its group. */
interface Found {
  event: string;
  location: Location;
  item: unknown;
}

const isOurs = (entry: unknown): boolean =>
  Object.values(asFields(entry)).some((value) => OUR_COMMAND.test(asText(value) ?? ''));

export function findEntries(text: string): Found[] {
  return Object.entries(parseSettings(text).hooks ?? {}).flatMap(([event, items]) =>
    (Array.isArray(items) ? items : []).flatMap((item: unknown, at): Found[] => {
      const { hooks, matcher } = asFields(item);
      if (!Array.isArray(hooks)) return isOurs(item) ? [{ event, location: ['hooks', event, at], item }] : [];
      return hooks.flatMap((entry: unknown, index) => {
        const alone = { ...(matcher !== undefined && { matcher }), hooks: [entry] };
        return isOurs(entry) ? { event, location: ['hooks', event, at, 'hooks', index], item: alone } : [];
      });
    }),
  );
}

/** Whether our entries are exactly those wanted, wherever the agent or the person has moved them. */
export function hasEntries(text: string, wanted: HookGroups): boolean {
  const found = findEntries(text);
  const isFound = (event: string, item: unknown) =>
    found.some((each) => each.event === event && isDeepStrictEqual(each.item, item));
  return (
    found.length === Object.values(wanted).flat().length &&
    Object.entries(wanted).every(([event, items]) => items.every((item) => isFound(event, item)))
  );
}

/** Ours go last, since an agent may tie its trust in a hook to the hook's position. */
export function addEntries(original: string, wanted: HookGroups): string {
  let text = nodeAt(original, ['hooks']) ? original : append(original, [], {}, 'hooks');
  for (const [event, groups] of Object.entries(wanted)) {
    if (!nodeAt(text, ['hooks', event])) text = append(text, ['hooks'], [], event);
    for (const group of groups) text = append(text, ['hooks', event], group);
  }
  return text;
}

/** Also removes each list or object that this leaves empty, unless it is in `kept` or holds a comment. */
export function removeEntries(original: string, kept: readonly string[]): string {
  let text = original;
  for (const { event, location: entry } of findEntries(original).reverse()) {
    text = remove(text, entry);
    if (entry.at(-2) === 'hooks' && isEmpty(text, entry.slice(0, -1))) text = remove(text, entry.slice(0, -2));
    for (const location of [['hooks', event], ['hooks']]) {
      if (isEmpty(text, location) && !kept.includes(location.join('.'))) text = remove(text, location);
    }
  }
  return text;
}

/** What `removeEntries` must keep to give this text back. */
export const emptyContainers = (text: string): string[] =>
  [['hooks'], ...Object.keys(parseSettings(text).hooks ?? {}).map((event) => ['hooks', event])]
    .filter((location) => isEmpty(text, location))
    .map((location) => location.join('.'));

function isEmpty(text: string, location: Location): boolean {
  const node = nodeAt(text, location);
  return node !== undefined && /^[[{]\s*[\]}]$/.test(text.slice(node.offset, node.offset + node.length));
}
