// Where an engine on this machine may listen. Only files are read: any connection could start or wake one.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { readFields, statOf } from '../../../files/read';
import { asFields, asText } from '../../../text/fields';
import { SCOPE_MARKER } from '../../judge/variables';

/** Those of Docker Desktop, Colima, OrbStack, Rancher Desktop and podman's machine. */
const IN_HOME = [
  '.docker/run/docker.sock',
  '.docker/desktop/docker.sock',
  '.colima/default/docker.sock',
  '.config/colima/default/docker.sock',
  '.orbstack/run/docker.sock',
  '.rd/docker.sock',
  '.local/share/containers/podman/machine/podman.sock',
];

/** The sockets that exist, by their real paths. A remote address is never among them. */
export function endpointsOf(env: NodeJS.ProcessEnv): string[] {
  const home = env.HOME ?? os.homedir();
  const named = [env.DOCKER_HOST, env.CONTAINER_HOST, contextAddress(env, home)].flatMap(
    (address = '') => /^(?:unix:\/\/(\/.+)|npipe:\/\/(\/\/\.\/pipe\/.+))$/.exec(address)?.slice(1).find(Boolean) ?? [],
  );
  const runtime = env.XDG_RUNTIME_DIR ?? `/run/user/${process.getuid?.() ?? ''}`;
  const shared =
    process.platform === 'win32'
      ? ['//./pipe/docker_engine']
      : ['/var/run/docker.sock', `${runtime}/docker.sock`, `${runtime}/podman/podman.sock`];
  const all = [...named, ...IN_HOME.map((file) => path.join(home, file)), ...(env[SCOPE_MARKER] ? [] : shared)];
  // Looking at a Windows pipe would connect to it.
  return [
    ...new Set(
      all.flatMap((file) => (file.startsWith('//./') ? file : statOf(file)?.isSocket() ? fs.realpathSync(file) : [])),
    ),
  ];
}

function contextAddress(env: NodeJS.ProcessEnv, home: string): string | undefined {
  const folder = env.DOCKER_CONFIG ?? path.join(home, '.docker');
  const name = env.DOCKER_CONTEXT ?? asText(readFields(path.join(folder, 'config.json'))?.currentContext);
  const meta =
    name &&
    readFields(path.join(folder, 'contexts', 'meta', createHash('sha256').update(name).digest('hex'), 'meta.json'));
  return asText(asFields(asFields(asFields(meta).Endpoints).docker).Host);
}
