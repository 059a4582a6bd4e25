// A subagent's conversation as a person reads it. It is made when asked for, and never stored.
import { stripVTControlCharacters } from 'node:util';
import type { Step } from '../../agents/subagent-types';
import { cleanText } from '../../text/clean';
import { redact } from '../../text/redact';
import { describeDetail, describeSpent, describeState } from './render';
import type { Subagent } from './subagent';

const MAX_STEPS = 200;
const MAX_LINE = 400;
const MAX_PARAGRAPH = 4000;
const MAX_ACTIVITY = 160;
const INDENT = '    ';
const FORMS: Record<Step['kind'], { title: string; lines: number; width: number }> = {
  prompt: { title: 'Told', lines: 20, width: MAX_PARAGRAPH },
  message: { title: 'Says', lines: 60, width: MAX_PARAGRAPH },
  call: { title: 'Calls', lines: 12, width: MAX_LINE },
  result: { title: 'Result', lines: 6, width: MAX_LINE },
};

/** By a subagent's progress, which is another object whenever its transcript has grown. */
const conversations = new WeakMap<object, { lines: string[]; task?: string }>();
const activities = new WeakMap<object, string | undefined>();

/** The task, then the latest steps, and last what a reader who sees only the end needs to know. */
export async function renderTranscript(subagent: Subagent): Promise<string> {
  const { view, agent, progress } = subagent;
  const conversation = conversations.get(progress) ?? (await renderConversation(subagent));
  conversations.set(progress, conversation);
  const detail = describeDetail(view);
  return [
    `${view.description}: ${agent.label} subagent ${view.id}`,
    '',
    ...conversation.lines,
    '',
    '─'.repeat(40),
    `Task: ${conversation.task ?? view.description}`,
    [describeState(view), describeSpent(view.costUsd, view.tokens.total), view.model].filter(Boolean).join(' · '),
    ...(detail ? [detail] : []),
  ].join('\n');
}

async function renderConversation({ view, record, progress }: Subagent) {
  const task = await record.readTask(progress);
  const { steps, isWhole } = await record.readLatestSteps(progress, MAX_STEPS);
  const isTask = (step: Step) => step.at === task?.at && step.text === task?.text;
  const taskLines = task ? linesOf(task.text, { lines: 200, width: MAX_PARAGRAPH }) : ['(not in its transcript)'];
  const lines = [
    'Task',
    ...taskLines.map((line) => INDENT + line),
    ...(isWhole ? [] : ['', `Earlier steps are left out. All are in ${cleanText(view.transcript)}`]),
    ...steps.filter((step) => !isTask(step)).flatMap(renderStep),
  ];
  return { lines, task: task && firstLineOf(task.text) };
}

function renderStep({ kind, at, tool, text }: Step): string[] {
  const time = at === undefined ? '' : `${new Date(at).toTimeString().slice(0, 8)} `;
  const heading = `${time}${FORMS[kind].title}${tool ? ` ${cleanText(tool, 80)}` : ''}`;
  return [...(kind === 'result' ? [] : ['']), heading, ...linesOf(text, FORMS[kind]).map((line) => INDENT + line)];
}

/** Redacted as a whole first, since a key can span lines. */
function linesOf(text: string, { lines, width }: { lines: number; width: number }): string[] {
  const all = redact(stripVTControlCharacters(text)).trim().split(/\r?\n/);
  const shown = all.slice(0, all.length > lines + 1 ? lines : undefined);
  const cleaned = shown.map((line) => cleanText(line.replaceAll('\t', '  '), width));
  return shown.length < all.length ? [...cleaned, '…'] : cleaned;
}

function firstLineOf(text: string): string {
  return cleanText(redact(stripVTControlCharacters(text)).replace(/\s+/g, ' ').trim(), MAX_ACTIVITY);
}

/** Fills in what each running one is doing. */
export async function addActivities(subagents: readonly Subagent[]): Promise<void> {
  for (const { view, record, progress } of subagents) {
    if (view.state !== 'running') continue;
    if (!activities.has(progress)) {
      const { steps } = await record.readLatestSteps(progress, 4).catch(() => ({ steps: [] }));
      activities.set(progress, describeActivity(steps));
    }
    view.activity = activities.get(progress);
  }
}

function describeActivity(steps: readonly Step[]): string | undefined {
  const last = steps.at(-1);
  const call = steps.findLast(({ kind }) => kind === 'call');
  const named = call && firstLineOf(`${call.tool ?? ''}: ${call.text}`);
  if (last?.kind === 'call') return named;
  if (last?.kind === 'message') return `Says: ${firstLineOf(last.text)}`;
  return last && (last.kind === 'result' && named ? `Waits for the model, after ${named}` : 'Waits for the model');
}
