// Our entries in the text of an agent's settings.
import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import type { HookGroups } from '../table';
import { append, nodeAt, remove, type Location } from '../../store/jsonc-edit';
import { parseSettings } from './settings-file';

const OUR_COMMAND = /[\\/]orphan-reaper-hook(\.cmd)?['"] [a-z]+ /;
const anyGroup = v.object({ hooks: v.array(v.unknown()) });
const ourEntry = v.object({ command: v.pipe(v.string(), v.regex(OUR_COMMAND)) });

interface Found {
  event: string;
  group: number;
  index: number;
  entry: unknown;
}

export function findEntries(text: string): Found[] {
  return Object.entries(parseSettings(text).hooks ?? {}).flatMap(([event, groups]) =>
    (Array.isArray(groups) ? groups : []).flatMap((each: unknown, group) =>
      (v.is(anyGroup, each) ? each.hooks : []).flatMap((entry, index) =>
        v.is(ourEntry, entry) ? [{ event, group, index, entry }] : [],
      ),
    ),
  );
}

/** Whether our entries are exactly those wanted, wherever the agent or the person has moved them. */
export function hasEntries(text: string, wanted: HookGroups): boolean {
  const found = findEntries(text);
  const rows = Object.entries(wanted).flatMap(([event, groups]) => groups.map((group) => ({ event, ...group })));
  const isFound = (row: (typeof rows)[number]) =>
    found.some(
      ({ event, group, entry }) =>
        event === row.event &&
        nodeAt(text, ['hooks', event, group, 'matcher'])?.value === row.matcher &&
        isDeepStrictEqual(entry, row.hooks[0]),
    );
  return found.length === rows.length && rows.every(isFound);
}

/** Ours go last, since Codex ties its trust in a hook to the hook's position. */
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
  for (const { event, group, index } of findEntries(original).reverse()) {
    text = remove(text, ['hooks', event, group, 'hooks', index]);
    if (isEmpty(text, ['hooks', event, group, 'hooks'])) text = remove(text, ['hooks', event, group]);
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
