// A stand-in for dockerd on a socket in a test's home, with the replies that Docker's API documents.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';

/** `answer` replaces the engine's own answers. Sets the world's DOCKER_HOST. */
export async function startDockerd(world, onEnd, answer) {
  const [running, requests] = [new Map(), []];
  function reply({ method, url }, response) {
    const [, id, verb] = /^\/containers\/(\w+)\/(\w+)/.exec(url) ?? [];
    const send = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    if (url === '/containers/json') {
      return send(
        200,
        [...running.values()].map(({ listed }) => listed),
      );
    }
    if (!running.has(id)) return send(404, { message: 'No such container' });
    if (method === 'GET') return send(200, running.get(id).inspected);
    return send(verb === 'stop' && running.delete(id) ? 204 : 500);
  }
  const server = http.createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    (answer ?? reply)(request, response);
  });
  const socket = path.join(world.home, 'docker.sock');
  await once(server.listen(socket), 'listening');
  onEnd(() => void server.close().closeAllConnections());
  world.env.DOCKER_HOST = `unix://${socket}`;

  /** `flags`: those of `docker run`, such as "di". */
  function run(name, { flags = 'd', image = 'mcp/notes', args = [], labels = {}, port, restart = 'no', rm } = {}) {
    const Id = randomBytes(32).toString('hex');
    const has = (flag) => flags.includes(flag);
    running.set(Id, {
      listed: {
        ...{ Id, Names: [`/${name}`], Image: image, Command: args.join(' '), Labels: labels },
        Created: Math.floor(Date.now() / 1000),
        Ports: port ? ['0.0.0.0', '::'].map((IP) => ({ IP, PrivatePort: 80, PublicPort: port, Type: 'tcp' })) : [],
      },
      inspected: {
        State: { StartedAt: new Date().toISOString() },
        Config: { OpenStdin: has('i'), StdinOnce: has('i') && !has('d'), Tty: has('t'), Cmd: args },
        HostConfig: { AutoRemove: !!rm, RestartPolicy: { Name: restart } },
      },
    });
    return { id: Id, ...running.get(Id), isRunning: () => running.has(Id) };
  }
  return { socket, requests, run };
}
