// Docker's API, of which podman has a copy, over a local socket. It only ever lists, inspects and stops.
import http from 'node:http';
import * as v from 'valibot';
import type { HeldNote } from '../../../store/held';
import { digestOf } from '../../../store/large-files';
import { parseFields } from '../../../text/fields';
import { runOf } from '../../programs/servers';
import type { ContainerView } from '../../report';
import { portsOf } from '../../totals';

const MAX_REPLY_BYTES = 20_000_000;
const STOP_MARGIN_MS = 15_000;

const listed = v.array(
  v.object({
    Id: v.pipe(v.string(), v.regex(/^[\da-f]{12,64}$/)),
    Names: v.nullish(v.array(v.string()), []),
    Image: v.string(),
    Command: v.nullish(v.string(), ''),
    Created: v.pipe(v.number(), v.minValue(0), v.maxValue(1e11)),
    Labels: v.nullish(v.record(v.string(), v.string()), {}),
    Ports: v.nullish(v.array(v.object({ PublicPort: v.nullish(v.number()), Type: v.nullish(v.string()) })), []),
  }),
);
const flag = v.nullish(v.boolean(), false);
const inspected = v.object({
  State: v.nullish(v.object({ StartedAt: v.nullish(v.string(), '') }), {}),
  Config: v.object({
    OpenStdin: flag,
    StdinOnce: flag,
    Tty: flag,
    Cmd: v.nullish(v.array(v.string()), []),
    CreateCommand: v.nullish(v.array(v.string()), []),
  }),
  HostConfig: v.object({
    AutoRemove: flag,
    NetworkMode: v.nullish(v.string(), ''),
    PidMode: v.nullish(v.string(), ''),
    RestartPolicy: v.nullish(v.object({ Name: v.nullish(v.string()) })),
  }),
});

export interface Container extends ContainerView {
  socket: string;
  isPodman: boolean;
  command: string;
  /** In milliseconds since the epoch, to the second. */
  createdAt: number;
  labels: Partial<Record<string, string>>;
}

export type Details = NonNullable<HeldNote['details']>;

function request(socketPath: string, method: string, path: string, signal: AbortSignal) {
  return new Promise<{ status: number; body: string; isPodman: boolean }>((resolve, reject) => {
    const sent = http.request({ socketPath, method, path, signal, agent: false }, (reply) => {
      let body = '';
      reply.setEncoding('utf8').on('error', reject);
      reply.on(
        'data',
        (text: string) => (body += text).length > MAX_REPLY_BYTES && sent.destroy(new Error('its answer is too long')),
      );
      reply.on('end', () =>
        resolve({ status: reply.statusCode ?? 0, body, isPodman: 'libpod-api-version' in reply.headers }),
      );
    });
    sent.on('error', (error) => reject(signal.aborted ? new Error('it did not answer in time') : error)).end();
  });
}

async function get<T>(socket: string, path: string, schema: v.GenericSchema<unknown, T>, signal: AbortSignal) {
  const { status, body, isPodman } = await request(socket, 'GET', path, signal);
  const result = v.safeParse(schema, parseFields(`{"value":${body}}`)?.value);
  if (status !== 200 || !result.success) {
    throw new Error(status === 200 ? 'its answer is not what Docker’s API gives' : `it answered with status ${status}`);
  }
  return { value: result.output, isPodman };
}

/** Those that run. */
export async function listContainers(socket: string, signal: AbortSignal): Promise<Container[]> {
  const { value, isPodman } = await get(socket, '/containers/json', listed, signal);
  return value.map(({ Id: id, Names, Image: image, Command: command, Created, Labels: labels, Ports }) => ({
    ...{ id, image, command, labels, socket, isPodman },
    name: Names[0]?.replace(/^\//, '') ?? id.slice(0, 12),
    createdAt: Created * 1000,
    ports: portsOf([
      ...new Set(Ports.flatMap(({ PublicPort, Type }) => (PublicPort && Type !== 'udp' ? PublicPort : []))),
    ]),
  }));
}

export const digestOfArgs = (args: readonly string[]): string => (args.length === 0 ? '' : digestOf(args.join(' ')));

export async function inspectContainer({ socket, id, isPodman }: Container, signal: AbortSignal): Promise<Details> {
  const path = `${isPodman ? '/v3.0.0/libpod' : ''}/containers/${id}/json`;
  const { State, Config, HostConfig } = (await get(socket, path, inspected, signal)).value;
  // podman never sets StdinOnce. It keeps its own command line, though not that of a client of its API.
  const isAttached = isPodman ? !runOf(Config.CreateCommand)?.isDetached : Config.StdinOnce;
  return {
    run: State.StartedAt,
    isStdio: Config.OpenStdin && isAttached && !Config.Tty,
    hasTerminal: Config.Tty,
    isRemovedOnStop: HostConfig.AutoRemove,
    restarts: !['', 'no'].includes(HostConfig.RestartPolicy?.Name ?? ''),
    args: digestOfArgs(Config.Cmd),
    joins: [HostConfig.NetworkMode, HostConfig.PidMode].flatMap((mode) => /^container:(.+)/.exec(mode)?.[1] ?? []),
  };
}

export async function stopContainer({ socket, id }: Container, graceMs: number): Promise<void> {
  const path = `/containers/${id}/stop?t=${Math.ceil(graceMs / 1000)}`;
  const { status } = await request(socket, 'POST', path, AbortSignal.timeout(graceMs + STOP_MARGIN_MS));
  // 304: it had stopped already. 404: it has gone, as --rm has it.
  if (![204, 304, 404].includes(status)) throw new Error(`the engine answered with status ${status}`);
}
