import type { HeldView, Standing } from '../report';
import type { Action, HeldEntry } from './types';

const READING: Action[] = ['explain', 'copyDetails'];
const ACTIONS: Record<Standing, Action[]> = {
  zombie: [...READING, 'keep', 'protect', 'kill'],
  review: [...READING, 'keep', 'protect', 'kill'],
  kept: [...READING, 'unkeep', 'protect', 'kill'],
  running: [...READING, 'protect', 'kill'],
  protected: [...READING, 'unprotect'],
};

export function heldEntry(held: HeldView): HeldEntry {
  const { kind, id, name, standing = 'running', reasons, ports, ageMs, memoryBytes = 0 } = held;
  return {
    kind: 'held',
    id: `${kind}:${id}`,
    label: name,
    held,
    standing,
    reasons,
    figures: { memoryBytes, ports, ageMs },
    actions: ACTIONS[standing],
    targets: standing === 'protected' ? [] : [{ kind, id }],
    children: [],
  };
}

export const isListed = ({ standing }: HeldEntry): boolean => standing !== 'running' && standing !== 'protected';
