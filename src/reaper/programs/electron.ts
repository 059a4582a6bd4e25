// An editor's executable doubles as Node: extensions start their servers as `code server.js`. The same words also open
// that file in a window, so more than the command's shape must show that it is a script.
import type { ProcessInfo } from '../../platform/types';
import { isFileName, parseInvocation, stemOf, type Invocation } from './invocation';

export const RUN_AS_NODE = 'ELECTRON_RUN_AS_NODE';

const EDITOR =
  /^(?:code(?: ?- ?(?:insiders|oss))?|(?:vs)?codium|cursor|windsurf|devin-desktop|kiro|trae|antigravity|positron|electron\d*)$/i;
/** On macOS scripts are run by a helper that never has a window, such as "Code Helper (Plugin)". */
const HELPER = / Helper \(Plugin\)$/;
/** What a client gives its server, and nobody gives an editor. */
const SERVER_FLAG = /^--(?:stdio|node-ipc|clientProcessId)(?:=|$)/;
/** The editor's own command line, extension host and pty host. The servers of its built-in extensions are not among them. */
const OWN_SCRIPT =
  /\/resources\/app(?:\.asar)?(?!\/extensions\/)(?:\/|$)|(?:^|\/)out\/(?:cli|bootstrap[\w-]*)(?:\.js)?$/i;

export const isToldToBeNode = ({ env }: Pick<ProcessInfo, 'env'>): boolean => !!env?.[RUN_AS_NODE];

/** The script that an editor's executable runs as Node. Undefined for any other program, and for the editor itself. */
export function scriptRunByEditor(native: Invocation, areExact: boolean, isNode: boolean): Invocation | undefined {
  const { executable, args, form } = native;
  const name = stemOf(executable);
  if (form !== 'native' || args.some((arg) => arg.startsWith('--type='))) return undefined;
  const runsScript = HELPER.test(name) || (EDITOR.test(name) && (isNode || args.some((arg) => SERVER_FLAG.test(arg))));
  if (!runsScript) return undefined;
  const script = parseInvocation(['node', ...args], areExact);
  // Cursor titles its extension host "Cursor Helper (Plugin): extension-host", which names no file.
  const isOwn =
    script.form !== 'script' || script.isAmbiguous || !isFileName(script.entry) || OWN_SCRIPT.test(script.entry);
  return isOwn ? undefined : { ...script, executable };
}
