/** That a pipe or socket has no other end, which is final. */
export const GONE = 'gone';

/** For each pipe or socket: `GONE`, or the link in /proc where its other end was last seen. */
export interface PeerMemory {
  get(target: string): string | undefined;
  set(target: string, peer: string): void;
  /** Forgets what was not asked for since the last call, so that no entry outlives its inode number. */
  age(): void;
}

export function createPeerMemory(): PeerMemory {
  let [current, previous] = [new Map<string, string>(), new Map<string, string>()];
  return {
    get(target) {
      const peer = current.get(target) ?? previous.get(target);
      if (peer !== undefined) current.set(target, peer);
      return peer;
    },
    set: (target, peer) => void current.set(target, peer),
    age() {
      [current, previous] = [new Map<string, string>(), current];
    },
  };
}
