// A real container engine for one run: rootless podman behind Docker's API, with all of its state in memory.
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { until } from '../support/until.mjs';

const STATE = '/run/engine';
const NOBODY = { uid: 65534, gid: 65534 };
export const IMAGE = 'localhost/box';

/** It outlives the end of its input, as the servers that leak do. */
const SERVER = '#!/bin/sh\ncat\nexec sleep 600\n';

/** Needs root and a mount namespace of its own. Resolves to the options that start a process beside the engine. */
export async function startEngine(PATH) {
  // podman writes to these whatever it is told.
  for (const folder of ['/run', '/dev/shm', '/var/lib', '/var/cache']) {
    execFileSync('mount', ['-t', 'tmpfs', 'none', folder]);
  }
  // Published ports need a tun device. Without udev only root has one, so this namespace gets its own.
  execFileSync('mount', ['-t', 'tmpfs', 'none', '/dev/net']);
  execFileSync('mknod', ['-m', '666', '/dev/net/tun', 'c', '10', '200']);
  const within = (...parts) => path.join(STATE, ...parts);
  for (const folder of ['home', 'tmp', 'run', 'image/bin', 'image/tmp']) {
    fs.mkdirSync(within(folder), { recursive: true });
  }
  const env = {
    PATH,
    HOME: within('home'),
    TMPDIR: within('tmp'),
    XDG_RUNTIME_DIR: within('run'),
    CONTAINERS_CONF: within('containers.conf'),
    CONTAINERS_STORAGE_CONF: within('storage.conf'),
    DOCKER_HOST: `unix://${within('api.sock')}`,
  };
  fs.writeFileSync(
    env.CONTAINERS_STORAGE_CONF,
    `storage = { driver = "vfs", graphroot = "${within('graph')}", runroot = "${within('runroot')}" }`,
  );
  const settings = [
    'containers = { log_driver = "k8s-file", default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"] }',
    `network = { network_backend = "cni", network_config_dir = "${within('cni')}" }`,
    'engine = { runtime = "runc", cgroup_manager = "cgroupfs", events_logger = "file" }',
  ];
  fs.writeFileSync(env.CONTAINERS_CONF, settings.join('\n'));
  fs.copyFileSync('/bin/busybox', within('image/bin/busybox'));
  for (const name of ['sh', 'cat', 'sleep', 'httpd']) fs.symlinkSync('busybox', within('image/bin', name));
  fs.writeFileSync(within('image/bin/notes-mcp'), SERVER, { mode: 0o755 });
  execFileSync('tar', ['-C', within('image'), '-cf', within('image.tar'), '.']);
  execFileSync('chown', ['-R', `${NOBODY.uid}:${NOBODY.gid}`, STATE]);

  const options = { ...NOBODY, env, cwd: STATE };
  execFileSync('podman', ['import', '--quiet', within('image.tar'), IMAGE], { ...options, stdio: 'pipe' });
  spawn('podman', ['system', 'service', '--time=0', env.DOCKER_HOST], { ...options, stdio: 'ignore' }).unref();
  await until('the engine listens', () => fs.existsSync(within('api.sock')));
  return options;
}
