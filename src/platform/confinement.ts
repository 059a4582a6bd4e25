import fs from 'node:fs';

/** Why this process cannot see the machine's other processes, where it is known not to. */
export function findBlindSpot(env: NodeJS.ProcessEnv): string | undefined {
  // Flatpak gives each app a PID namespace of its own, and marks it in both of these ways.
  const isFlatpak = process.platform === 'linux' && (Boolean(env.FLATPAK_ID) || fs.existsSync('/.flatpak-info'));
  if (!isFlatpak) return undefined;
  return 'Flatpak hides every process outside this sandbox, so orphans there are neither shown nor ended. Run the orphan-reaper command outside it, or use an editor that is not a Flatpak.';
}
