// pm2's apps as things that a session holds. They are read from the process table, since any pm2 command may start its daemon.
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import spawn from 'cross-spawn';
import * as v from 'valibot';
import { isMissing } from '../../../platform/folder';
import { withToolFolders } from '../../../platform/helper';
import type { ProcessInfo } from '../../../platform/types';
import { asText, parseFields } from '../../../text/fields';
import { groupBy } from '../../../text/group';
import type { Context } from '../../context';
import { epochOf, identityKey, subtreeOf } from '../../judge/table';
import { isInScope } from '../../judge/variables';
import { inspectOrigin } from '../../listing';
import { mentions } from '../../programs/words';
import { textsOf } from '../../views';
import { daemonsOf, inspectMembers } from '../daemons';
import type { Held, Search } from '../types';

const STOP_LIMIT_MS = 30_000;
/** In cluster mode `pm2_env` holds the others, with the app's whole environment. Only these fields of it are kept. */
const FIELDS = ['name', 'pm_id', 'pm_cwd', 'pm_exec_path', 'unique_id', 'created_at', 'PM2_HOME', 'PATH'] as const;
const VARIABLES = new Set([...FIELDS, 'pm2_env']);

type App = Record<(typeof FIELDS)[number], string>;

let known = new Map<string, App>();

export async function find({ context, examination: { facts } }: Search): Promise<Held[]> {
  const { table } = facts;
  const daemons = daemonsOf(table, 'pm2');
  await inspectOrigin(context, daemons);
  const tops = daemons
    .filter((daemon) => isInScope(context, daemon))
    .flatMap((daemon) => table.childrenOf(daemon).filter(({ state }) => state !== 'zombie'));
  // Copies, so that these variables stay off the rows that are judged and shown.
  const fresh = tops.filter((info) => !known.has(identityKey(info))).map((info) => ({ ...info, env: undefined }));
  await context.platform.inspectOrigin(fresh, VARIABLES);
  for (const info of fresh) if (appOf(info).pm_id) known.set(identityKey(info), appOf(info));
  known = new Map([...known].filter(([key]) => tops.some((info) => identityKey(info) === key)));

  const instances = tops.flatMap((info) =>
    [known.get(identityKey(info)) ?? []].flat().map((app) => ({ ...app, info })),
  );
  const found: Held[] = [];
  for (const own of groupBy(instances, ({ info, name, pm_cwd }) => `${info.ppid} ${name} ${pm_cwd}`).values()) {
    const [{ name, pm_cwd: cwd, pm_exec_path: script, info }] = own.sort((a, b) => Number(a.pm_id) - Number(b.pm_id));
    const members = own.flatMap((each) => subtreeOf(table, each.info, ({ state }) => state !== 'zombie'));
    found.push({
      kind: 'pm2',
      id: own[0].unique_id.replace(/[^\w-]/g, '') || identityKey(info),
      name,
      label: 'pm2 app',
      command: textsOf(table, info).command,
      cwd,
      startedAt: Number(own[0].created_at) || epochOf(table, info.start) || 0,
      ...(await inspectMembers(context, members)),
      members,
      isFolderDeleted: path.isAbsolute(cwd) && isMissing(cwd),
      note: 'A pm2 app is taken off pm2’s list, so that it is not started again. The daemon and its other apps stay.',
      isAskedBy: (command) =>
        command.includes('pm2') &&
        (mentions(command, name) ||
          mentions(command, path.basename(script)) ||
          /\.(?:config\.[cm]?js|json|ya?ml)\b/.test(command)),
      stop: () => remove(context, own),
    });
  }
  return found;
}

function appOf({ env = {} }: ProcessInfo): App {
  const cluster = parseFields(env.pm2_env ?? '');
  const valueOf = (name: string): unknown => cluster?.[name] ?? env[name];
  return Object.fromEntries(
    FIELDS.map((name) => [
      name,
      typeof valueOf(name) === 'number' ? String(valueOf(name)) : (asText(valueOf(name)) ?? ''),
    ]),
  ) as App;
}

const listed = v.array(
  v.object({ pm_id: v.number(), name: v.string(), pm2_env: v.object({ namespace: v.optional(v.string()) }) }),
);

/** By number, since pm2 takes a name for a namespace, a pattern or "all" too. A project's own pm2 is on the app's PATH. */
async function remove({ env }: Context, instances: readonly [App, ...App[]]): Promise<void> {
  const [{ PM2_HOME, PATH }] = instances;
  async function pm2(...args: string[]): Promise<string> {
    const child = spawn('pm2', args, {
      env: { ...env, ...(PM2_HOME && { PM2_HOME }), PATH: withToolFolders([env.PATH, PATH].join(path.delimiter)) },
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: STOP_LIMIT_MS,
      windowsHide: true,
    });
    const [output, [code]] = await Promise.all([
      child.stdout ? text(child.stdout) : '',
      once(child, 'exit') as Promise<[number | null]>,
    ]);
    if (code !== 0) throw new Error(`pm2 exited with ${code ?? 'a signal'}`);
    return output;
  }
  const numbers = instances.map(({ pm_id }) => pm_id);
  // A notice of a newer version can come first.
  const apps = v.parse(listed, JSON.parse((await pm2('jlist')).trim().split('\n').at(-1) ?? ''));
  const namesake = apps.find(
    ({ pm_id, name, pm2_env }) =>
      !numbers.includes(String(pm_id)) && numbers.some((number) => [name, pm2_env.namespace].includes(number)),
  );
  if (namesake) throw new Error(`pm2 would take its number for the app "${namesake.name}"`);
  await pm2('delete', ...numbers);
}
