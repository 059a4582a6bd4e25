// The contract between the extension host and its worker thread. Arguments and results are plain data.
import type { HooksStatus } from '../../hooks/install';
import type { Identity } from '../../platform/types';
import type { ChoiceOptions, ChosenKill } from '../../reaper/kill/chosen';
import type { Explanation, KillPlan, RuleMatch, Sweep } from '../../reaper/report';
import type { SubagentNotice, SubagentStop } from '../../reaper/subagents/types';
import type { SweepOptions } from '../../reaper/sweep';
import type { WindowSession } from '../../reaper/window';
import type { ScheduleStatus } from '../../schedule';
import type { PatternList } from '../../store/config-edit';
import type { HistoryEntry } from '../../store/history';
import type { Action, Node, Subject, View } from '../tree/node';

/** Those that change something resolve once the view shows the result. */
export interface Api {
  openWindow(workspace?: string): WindowSession;
  noteTerminals(pids: number[]): void;
  updateWindow(state: WindowState): void;
  closeWindow(key: string): void;
  /** Waits for the changes that are under way, since a kill should not be cut off. */
  finish(): void;

  refresh(): void;
  /** These two throw what made the last scan fail. */
  subjects(ids: string[]): Subject[];
  choices(action: Action): Pick<Node, 'id' | 'label' | 'description' | 'icon' | 'summary'>[];
  explain(pid: number): Explanation;
  history(latest: number): { entries: HistoryEntry[]; total: number };

  previewSweep(): Sweep;
  sweep(options: SweepOptions): Sweep;
  planKill(chosen: Identity[]): KillPlan;
  kill(chosen: Identity[], options: ChoiceOptions): ChosenKill;

  rulesFile(): string;
  /** The saved text of a file, if that is the rules file under any of its names. */
  savedRules(file: string): string | undefined;
  carryOver(before: string, now: string, unsaved: string): string;
  patternsFor(chosen: Identity[]): string[];
  previewRules(list: PatternList, patterns: string[]): RuleMatch[];
  /** Gives those that were not there already. */
  addPatterns(list: PatternList, patterns: string[]): string[];
  removePatterns(list: PatternList, patterns: string[]): void;
  setAutoReap(isOn: boolean): void;

  stopSubagent(id: string): SubagentStop;
  claimNotice(notice: SubagentNotice): boolean;
  lifecycleContract(): string;

  hooksStatus(): HooksStatus[];
  installHooks(agent: string): HooksStatus;
  uninstallHooks(agent: string): HooksStatus;
  /** True for one caller ever, in any window. */
  claimOffer(name: string): boolean;
  refreshRuntime(): void;
  scheduleStatus(): ScheduleStatus;
  installSchedule(): ScheduleStatus;
  uninstallSchedule(): void;
  /** Whether it has installed itself, and the person has yet to be told. */
  selfInstallSchedule(): boolean;
  claimScheduleOffer(): boolean;
}

export type Call = <M extends keyof Api>(method: M, ...args: Parameters<Api[M]>) => Promise<ReturnType<Api[M]>>;

/** `watching`: the view is on screen and the person is at work. `visible` and `hidden`: only one of the two. */
export type Attention = 'watching' | 'visible' | 'hidden' | 'away';

export interface WindowState {
  folders: string[];
  attention: Attention;
}

export interface Request {
  id: number;
  method: keyof Api;
  args: unknown[];
}

export type Reply = { type: 'reply'; id: number; value?: unknown; error?: { name: string; message: string } };

export type WorkerEvent =
  { type: 'view'; view: View } | { type: 'notice'; notice: SubagentNotice } | { type: 'crash'; message: string };
