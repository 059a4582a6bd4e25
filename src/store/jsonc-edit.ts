// jsonc-parser's `modify` reformats neighbouring lines and drops comments beside what it removes. These two edits touch
// only their own text, and undo each other byte for byte.
import { createScanner, findNodeAtLocation, parseTree, type Node } from 'jsonc-parser';

export type Location = readonly (string | number)[];

export function nodeAt(text: string, location: Location): Node | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, [...location]);
}

/** Adds a last item to the array at `location`, or with `key` a last property to the object there. */
export function append(text: string, location: Location, value: unknown, key?: string): string {
  const parent = existing(text, location);
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const lineAt = (depth: number): string => newline + unit.repeat(depth);
  const json = `${key === undefined ? '' : `${JSON.stringify(key)}: `}${JSON.stringify(value, undefined, unit)}`;
  const item = `\n${json}`.replaceAll('\n', lineAt(location.length + 1));

  const closer = endOf(parent) - 1;
  const at = text.slice(0, closer).trimEnd().length;
  const last = parent.children?.at(-1);
  if (!last) {
    return splice(text, at, at, item + (at === closer && at === parent.offset + 1 ? lineAt(location.length) : ''));
  }
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${item},`);
  return splice(splice(text, at, at, item), endOf(last), endOf(last), ',');
}

/** Removes an item or a property, with its comma. */
export function remove(text: string, location: Location): string {
  const value = existing(text, location);
  const node = value.parent?.type === 'property' ? value.parent : value;
  const parent = existing(text, location.slice(0, -1));
  const [inside, closer] = [parent.offset + 1, endOf(parent) - 1];
  if ((text.slice(inside, node.offset) + text.slice(endOf(node), closer)).trim() === '') {
    return splice(text, inside, closer);
  }

  const previous = parent.children?.findLast(({ offset }) => offset < node.offset);
  const ownComma = commaAfter(text, node);
  const before = text.slice(0, node.offset).trimEnd();
  // The line break that ends a comment stays, unless another follows.
  const endsComment = before
    .slice(Math.max(previous ? endOf(previous) : inside, before.lastIndexOf('\n')))
    .includes('//');
  const from = endsComment && !/^,?[ \t]*\r?\n/.test(text.slice(endOf(node))) ? node.offset : before.length;
  if (ownComma !== undefined) return splice(splice(text, ownComma, ownComma + 1), from, endOf(node));
  const rest = splice(text, from, endOf(node));
  const comma = previous && commaAfter(text, previous);
  return comma === undefined ? rest : splice(rest, comma, comma + 1);
}

function existing(text: string, location: Location): Node {
  const node = nodeAt(text, location);
  if (!node) throw new Error(`Nothing is at ${location.join('.')}`);
  return node;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

const endOf = (node: Node): number => node.offset + node.length;

const splice = (text: string, from: number, to: number, insert = ''): string =>
  text.slice(0, from) + insert + text.slice(to);
