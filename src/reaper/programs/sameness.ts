// Whether a running program is the one that a setting starts. Half the projects on a machine have a `server.js`, so a
// name says nothing: it must be the same file, or the same installed package.
import { posix } from 'node:path';
import type { ProcessInfo } from '../../platform/types';
import { RUNNER } from './known';
import { folderOf, isAbsolute, withLinksFollowed, type Files } from './places';
import { unwrap, type Program } from './program';
import { isScriptFile } from './words';

/** A command with the folder that it starts in, where that is known. */
export interface Launch extends Pick<ProcessInfo, 'cwd'> {
  program: Program;
}

/** Where `npx`, `uvx` and `pipx` put what they fetch. */
const INSTALLED = /\/(?:node_modules|uv|pipx)\//;
/** They run a script of the project that they are started in, as in `poetry run serve`. */
const PROJECT_RUNNER = /^(?:uv|poetry|pdm)$/;

const isRelativePath = (word: string): boolean =>
  !isAbsolute(word) && (/^\.\.?(?:$|[\\/])/.test(word) || isScriptFile(word));

/** The names that its program goes by. Two launches with the same arguments and one name in common are the same. */
export function namesOf(launch: Launch, files: Files): string[] {
  const { program } = launch;
  const { role, invocation } = unwrap(program);
  const { form, entry, stem, args } = invocation;
  // A runtime with nothing to run, or a wrapper that does not say what it runs, could be anyone's.
  if (role !== 'other' || (form === 'bare' && args.length === 0)) return [];
  const names = form === 'module' ? moduleNamesOf(launch, entry, files) : programNamesOf(launch, files);
  const isOfProject = PROJECT_RUNNER.test(program.invocation.stem) && form === 'native';
  if (!isOfProject && form !== 'bare' && !RUNNER.test(stem) && !args.some(isRelativePath)) return names;
  // What `go run .`, `nodemon app.js` or inline code does depends on where it is started.
  const folder = folderOf(launch);
  return folder ? names.map((name) => `${name} in ${withLinksFollowed(files, folder)}`) : [];
}

function programNamesOf(launch: Launch, files: Files): string[] {
  const { invocation } = unwrap(launch.program);
  const { form, entry, isLocal } = invocation;
  const name = posix.basename(invocation.package ?? invocation.stem);
  const isOnPath = form === 'native' && !isLocal && !entry.includes('/');
  if (form === 'bare' || isOnPath || invocation.package === entry) return [name];
  const folder = folderOf(launch);
  const file = isAbsolute(entry) ? entry : folder && posix.join(folder, entry);
  if (!file) return [];
  const isPackage =
    INSTALLED.test(file) && (invocation.package !== undefined || /\/(?:\.?bin|Scripts)\/[^/]+$/.test(file));
  return [withLinksFollowed(files, file), ...(isPackage ? [name] : [])];
}

/** `python -m app` runs the `app` of its working folder, and only without one an installed package. */
function moduleNamesOf(launch: Launch, name: string, files: Files): string[] {
  const [folder, top] = [folderOf(launch), name.split('.')[0]];
  const own = [`${top}.py`, top, `src/${top}`]
    .map((file) => folder && files.realPath(`${folder}/${file}`))
    .find(Boolean);
  return [own ? `-m ${name} at ${own}` : `-m ${name}`];
}
