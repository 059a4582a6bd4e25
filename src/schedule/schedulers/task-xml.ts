import { win32 as path } from 'node:path';
import { INTERVAL_MINUTES, TIME_LIMIT_MINUTES, type Job } from '../types';
import { escapeXml } from './xml';

/** What the script exits with when it is only asked whether it can run. */
export const PROBE = { argument: 'probe', exitCode: 42 };

/** It lies beside the job record. */
export const SCRIPT_NAME = 'sweep.js';

/** //B shows no dialog, and //E keeps an editor's claim to .js files from mattering. */
export const hostArguments = (script: string, ...args: string[]): string[] => ['//B', script, ...args, '//E:JScript'];

/**
 * A task that starts a console program opens a window. Windows Script Host has no console, starts the launcher with its
 * window hidden, and passes the exit code on. S4U, which has no window either, could not see which programs show one.
 */
export function taskScript(job: Job, systemFolder: string): string {
  const record = path.relative(path.dirname(job.launcher.cmd), job.file);
  const command = `${path.join(systemFolder, 'cmd.exe')} /d /c .\\${path.basename(job.launcher.cmd)} schedule run ${record}`;
  return [
    "// Orphan Reaper's scheduled task runs this, to sweep without opening a window.",
    `if (WScript.Arguments.length > 0 && WScript.Arguments.Item(0) == '${PROBE.argument}') WScript.Quit(${PROBE.exitCode});`,
    `WScript.Quit(new ActiveXObject('WScript.Shell').Run(${JSON.stringify(command)}, 0, true));`,
    '',
  ].join('\r\n');
}

/**
 * The user's folders appear only as the working directory, which neither wscript.exe nor cmd.exe parses. Left to its
 * defaults, a task does not run on battery, does not catch up, and may hang for three days.
 */
export function taskXml(job: Job, systemFolder: string, start: Date): string {
  const folder = path.dirname(job.launcher.cmd);
  const script = path.relative(folder, path.join(path.dirname(job.file), SCRIPT_NAME));
  return `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.3" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>Orphan Reaper ends what AI coding sessions have abandoned. If you delete this task, it stays deleted.</Description>
  </RegistrationInfo>
  <Triggers>
    <TimeTrigger>
      <StartBoundary>${start.toISOString().replace(/\.\d+/, '')}</StartBoundary>
      <Repetition>
        <Interval>PT${INTERVAL_MINUTES}M</Interval>
      </Repetition>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author">
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
    <ExecutionTimeLimit>PT${TIME_LIMIT_MINUTES}M</ExecutionTimeLimit>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>${escapeXml(path.join(systemFolder, 'wscript.exe'))}</Command>
      <Arguments>${escapeXml(hostArguments(script).join(' '))}</Arguments>
      <WorkingDirectory>${escapeXml(folder)}</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
`;
}
