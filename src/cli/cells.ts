// What several tables show in the same way.
import os from 'node:os';
import { formatPorts, nameStanding, type Stood } from '../api/presenting';
import { shorten } from '../text/clean';
import { formatBytes } from '../text/format';
import { isWithin } from '../text/paths';
import { colors } from './output';

const MAX_FOLDER = 30;
const MAX_NAME = 28;
const MAX_PORTS = 3;

export const nameCell = (name: string): string => shorten(name, MAX_NAME);

export const memoryCell = (bytes?: number): string => (bytes ? formatBytes(bytes) : '');

export const cpuCell = (percent?: number): string => (percent === undefined ? '' : `${Math.round(percent)}%`);

/** ":80 :443 :3000 +2". */
export const portsCell = (listens?: readonly (number | string)[]): string => formatPorts(listens, MAX_PORTS);

export function standingCell(stood: Stood): string {
  const paint = stood.standing === 'zombie' ? colors.red : stood.standing === 'review' ? colors.yellow : colors.green;
  return paint(nameStanding(stood));
}

/** The home folder is `~`, and a long path keeps its end, which tells projects apart. */
export function folderCell(folder = ''): string {
  const home = os.homedir();
  const text = folder && isWithin(folder, home) ? `~${folder.slice(home.length)}` : folder;
  return text.length > MAX_FOLDER ? `…${text.slice(1 - MAX_FOLDER).replace(/^\p{Cs}/u, '')}` : text;
}
