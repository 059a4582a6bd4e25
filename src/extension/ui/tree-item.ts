// What the rows of both views have in common.
import * as vscode from 'vscode';
import { shorten } from '../../text/clean';
import type { Icon } from '../tree/node';

const MAX_TOOLTIP_LINE = 300;

export function treeItemOf(row: { id: string; label: string; description?: string; icon: Icon }): vscode.TreeItem {
  const { id, label, description, icon } = row;
  const color = icon.color === undefined ? undefined : new vscode.ThemeColor(icon.color);
  return Object.assign(new vscode.TreeItem(label), {
    id,
    description,
    iconPath: new vscode.ThemeIcon(icon.codicon, color),
    accessibilityInformation: { label: description ? `${label}, ${description}` : label },
  });
}

/** A string, never Markdown, so process text cannot become a link or an image. */
export const tooltipOf = (details: string): string => details.replace(/.+/g, (line) => shorten(line, MAX_TOOLTIP_LINE));
