import { runHelper } from '../helper';
import { parsePeers } from './parse-sockets';

/** One reference is the open file's, one the kernel's table's, and a third the peer's while that is open. */
export const REFERENCES_WITHOUT_PEER = 2;

/**
 * The sockets whose peer has closed. The reference count only hints at that, so `ss` asks the kernel outright.
 * Rejects where it is missing or cannot tell.
 */
export async function readPeerlessSockets(): Promise<Set<string>> {
  const PATH = `/usr/bin:/usr/sbin:/bin:/sbin:${process.env.PATH ?? ''}`;
  const { code, stdout } = await runHelper('ss', ['-xanH'], { timeoutMs: 3000, env: { PATH } });
  const peers = [...parsePeers(stdout)];
  // Without the kernel's unix_diag it prints 0 for every peer, even that of its own output, which we hold.
  if (code !== 0 || peers.every(([, peer]) => peer === '0')) throw new Error('ss cannot see the peers of sockets');
  return new Set(peers.filter(([, peer]) => peer === '0').map(([inode]) => inode));
}
