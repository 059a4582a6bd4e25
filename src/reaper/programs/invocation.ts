// Finds what a command line runs: the executable, or the script, module or package that a runtime was given.
import { posix } from 'node:path';
import { redact } from '../../text/redact';
import { findOperand, type OptionSyntax } from './options';
import { isScriptFile, readPath, type PathReading } from './words';

export interface Invocation {
  /** With forward slashes. */
  executable: string;
  /** The executable, or what the runtime runs. */
  entry: string;
  /** It was written with a leading `./`, which `entry` has lost. */
  isLocal: boolean;
  /** The entry's file name without a script's or executable's extension, or the module or class. */
  stem: string;
  /** The npm package that holds the entry, or that was asked for. */
  package?: string;
  /** The words after the entry. */
  args: readonly string[];
  /** `bare`: a runtime with inline code or none, so the entry says nothing about what it does. */
  form: 'native' | 'script' | 'module' | 'bare';
  isAmbiguous: boolean;
}

interface RuntimeSyntax extends OptionSyntax {
  name: RegExp;
  /** A subcommand that comes before the script. */
  verb?: RegExp;
  /** The option whose value is a module. */
  module?: string;
}

const NODE: OptionSyntax = {
  valued:
    /^(?:-[rC]|--(?:require|import|preload|(?:experimental-)?loader|conditions|env-file[\w-]*|title|watch-path|inspect-port|tsconfig|project|config|cwd|input-type|disable-warning|[\w-]+-(?:dir|directory|file|name|pattern)))$/,
  final: /^(?:-[epc]|-pe|--(?:eval|print|check|test|run))(?:=|$)/,
};

export const SHELL = /^(?:sh|bash|zsh|dash|ash|ksh|fish)$/;

const RUNTIMES: readonly RuntimeSyntax[] = [
  { name: /^node(?:js|\d+)?$/, ...NODE },
  { name: /^(?:bun|deno|tsx|ts-node)$/, ...NODE, verb: /^run$/ },
  { name: /^(?:pythonw?|pypy|py)[\d.]*$/, valued: /^-[WX]$/, final: /^-[a-zA-Z]*c$/, module: '-m' },
  { name: /^javaw?$/, valued: /^(?:-cp|-p|--?class-?path|--module-path|--add-\w+)$/ },
  { name: /^dotnet$/, verb: /^exec$/ },
  { name: /^(?:ruby|perl|php)[\d.]*$/, valued: /^-[Id]$/, final: /^-[a-zA-Z]*[eErS]$/ },
  { name: SHELL, valued: /^(?:-[oO]|--rcfile|--init-file)$/, final: /^-[a-zA-Z]*[cs][a-zA-Z]*$/ },
];

/** `areExact`: the words are the real arguments, not a split of joined text. */
export function parseInvocation(words: readonly string[], areExact: boolean): Invocation {
  const read = (index: number): PathReading => {
    const reading = areExact
      ? { path: words[index] ?? '', next: index + 1, isAmbiguous: false }
      : readPath(words, index);
    // A title or a remote script can be a URL. Once it is cut up like a path, nothing shows which part is its password.
    return { ...reading, path: normalize(reading.path.includes('://') ? redact(reading.path) : reading.path) };
  };
  let reading = read(0);
  const executable = reading.path;
  let entryAt = 0;
  let form: Invocation['form'] = 'native';

  // Runtimes nest, as in `node tsx server.ts`.
  for (let runtime = runtimeOf(executable); runtime; runtime = runtimeOf(reading.path)) {
    let operand = findOperand(words, reading.next, runtime);
    if (operand !== undefined && runtime.verb?.test(words[operand] ?? '')) {
      operand = findOperand(words, operand + 1, runtime);
    }
    if (operand === undefined || (runtime.verb && !isFileName(words[operand] ?? ''))) {
      form = 'bare';
      break;
    }
    form = words[operand - 1] === runtime.module ? 'module' : 'script';
    reading = read(operand);
    entryAt = operand;
  }

  const { path: entry, next, isAmbiguous } = reading;
  const stem = form === 'module' ? entry : stemOf(entry);
  const isLocal = /^\.[\\/]/.test(words[entryAt] ?? '');
  return { executable, entry, isLocal, stem, package: packageOf(entry), args: words.slice(next), form, isAmbiguous };
}

/** A login shell's name starts with a dash. */
export const stemOf = (file: string): string => {
  const name = posix.basename(file).replace(/^-/, '');
  return isScriptFile(name) ? name.slice(0, name.lastIndexOf('.')) : name;
};

export const normalize = (file: string): string => (file ? posix.normalize(file.replaceAll('\\', '/')) : '');

export const isFileName = (word: string): boolean => isScriptFile(word) || /[\\/]/.test(word);

function runtimeOf(file: string): RuntimeSyntax | undefined {
  const name = (packageOf(file) === 'tsx' ? 'tsx' : stemOf(file)).toLowerCase();
  const isSource = /\.(?:[cm]?[jt]sx?|pyw?)$/.test(file) && packageOf(file) !== 'tsx';
  return isSource ? undefined : RUNTIMES.find((runtime) => runtime.name.test(name));
}

/** Only the innermost package counts, and not the tools that it links from `.bin`. */
export function packageOf(file: string): string | undefined {
  const index = file.lastIndexOf('node_modules/');
  return index < 0 ? undefined : /^node_modules\/((?:@[^/]+\/)?[^./][^/]*)\//.exec(file.slice(index))?.[1];
}
