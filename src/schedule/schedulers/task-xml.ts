import { win32 as path } from 'node:path';
import { INTERVAL_MINUTES, TIME_LIMIT_MINUTES, type Job } from '../types';
import { escapeXml } from './xml';

/**
 * `conhost --headless` gives the sweep a console with no window. The user's folders appear only as the working
 * directory, which neither conhost.exe nor cmd.exe parses. Left to its defaults, a task does not run on battery, does
 * not catch up, and may hang for three days.
 */
export function taskXml(job: Job, systemFolder: string, start: Date): string {
  const folder = path.dirname(job.launcher.cmd);
  const command = `.\\${path.basename(job.launcher.cmd)} schedule run ${path.relative(folder, job.file)}`;
  return `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>Orphan Reaper ends what AI coding sessions have abandoned. If you delete this task, it stays deleted.</Description>
  </RegistrationInfo>
  <Triggers>
    <TimeTrigger>
      <Repetition>
        <Interval>PT${INTERVAL_MINUTES}M</Interval>
      </Repetition>
      <StartBoundary>${start.toISOString().replace(/\.\d+/, '')}</StartBoundary>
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
      <Command>${escapeXml(path.join(systemFolder, 'conhost.exe'))}</Command>
      <Arguments>${escapeXml(`--headless ${path.join(systemFolder, 'cmd.exe')} /d /c ${command}`)}</Arguments>
      <WorkingDirectory>${escapeXml(folder)}</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
`;
}
