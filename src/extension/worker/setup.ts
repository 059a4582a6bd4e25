// The calls that connect agents and manage the scheduled sweep.
import fs from 'node:fs';
import path from 'node:path';
import type { SessionKind } from '../../agents/types';
import { createOnce } from '../../files/write';
import { describeStatus, hooksStatus, installHooks, isConnected, uninstallHooks } from '../../hooks/install';
import type { Context } from '../../reaper/context';
import {
  describeSchedule,
  installSchedule,
  noteExtension,
  scheduleStatus,
  selfInstallSchedule,
  takeScheduleNotice,
  uninstallSchedule,
} from '../../schedule';
import { refreshRuntime, type RuntimeSource } from '../../store/runtime';

export interface ExtensionSource extends RuntimeSource {
  by: 'extension';
}

export interface AgentStatus {
  id: string;
  label: string;
  isConnected: boolean;
  state: string;
  file: string;
}

export function createSetupApi(context: Context, source: ExtensionSource) {
  const { paths } = context;
  const offers = path.join(paths.state, 'offered');

  /** Those on this machine first. */
  function agents(): AgentStatus[] {
    const statuses = hooksStatus(context).sort((a, b) => Number(b.isPresent) - Number(a.isPresent));
    return statuses.map((status) => ({
      id: status.agent,
      label: status.label,
      isConnected: isConnected(status),
      state: describeStatus(status),
      file: status.settingsFile,
    }));
  }

  /** True for one caller ever. A file, because the editor's own storage is neither atomic nor per machine. */
  function claimOffer(name: string): boolean {
    try {
      return createOnce(path.join(offers, name));
    } catch {
      return false;
    }
  }

  return {
    agents,
    async connectAgent(id: string) {
      const { problems, nextStep } = await installHooks(context, id, source);
      return { problems, nextStep };
    },
    /** Resolves to whether a plugin still connects it. */
    disconnectAgent: async (id: string) => (await uninstallHooks(context, id)).hasPlugin,
    claimConnectOffer(kind: SessionKind) {
      const agent = agents().find(({ id }) => id === kind);
      // Claimed for a connected agent too, so that disconnecting it does not bring the offer.
      return agent && claimOffer(`connect-${kind}`) && !agent.isConnected ? agent : undefined;
    },
    async refreshRuntime() {
      await noteExtension(paths, source);
      await refreshRuntime(paths, source);
    },

    installSchedule: () => installSchedule(context, source),
    uninstallSchedule: () => uninstallSchedule(context),
    async scheduleStatus() {
      const status = await scheduleStatus(context);
      const text = [describeSchedule(status), ...status.problems].join(' ');
      return { isInstalled: status.installed, hasProblems: status.problems.length > 0, text };
    },
    /** Resolves to whether the person has yet to be told of it. */
    async selfInstallSchedule() {
      await selfInstallSchedule(context, source);
      return takeScheduleNotice(paths) !== undefined;
    },
    async claimScheduleOffer() {
      if (process.platform === 'win32' || fs.existsSync(path.join(offers, 'schedule'))) return false;
      const { installed, enabled, problems } = await scheduleStatus(context);
      return !installed && enabled === undefined && problems.length === 0 && claimOffer('schedule');
    },
  };
}
