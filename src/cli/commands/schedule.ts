import { Argument, type Command } from 'commander';
import type { ScheduleContext, ScheduleSource, ScheduleStatus } from '../../schedule/index';
import { INSTALLERS, INTERVAL_MINUTES, type Installer } from '../../schedule/types';
import { resolvePaths } from '../../store/paths';
import { print, printJson, reporting, type JsonOption } from '../output';

const load = () => import('../../schedule/index');

const here = (): ScheduleContext => ({ paths: resolvePaths(), env: process.env });

const thisProgram = (by: Installer): ScheduleSource => ({ distFolder: __dirname, execPath: process.execPath, by });

export function register(program: Command): void {
  const schedule = program
    .command('schedule')
    .description(`sweep every ${INTERVAL_MINUTES} minutes, even with no editor or agent open`);

  const addReporting = (name: string, description: string, act: () => Promise<ScheduleStatus>): void => {
    reporting(schedule, name, description).action(async ({ json }: JsonOption) => {
      const status = await act();
      if (json) printJson(status);
      else print((await load()).describeSchedule(status), ...status.problems);
    });
  };
  const readStatus = async (): Promise<ScheduleStatus> => (await load()).scheduleStatus(here());

  addReporting('install', 'add it to Task Scheduler, launchd, systemd or cron', async () =>
    (await load()).installSchedule(here(), thisProgram('cli')),
  );
  addReporting('uninstall', 'remove it, and keep it from installing itself', async () => {
    await (await load()).uninstallSchedule(here());
    return readStatus();
  });
  addReporting('status', 'show whether it is installed, and its last run', readStatus);

  // Installed jobs name this command, so it must keep its spelling.
  schedule
    .command('run', { hidden: true })
    .argument('<job>', 'the job record')
    .action(async (job: string) => {
      const { runScheduledSweep } = await import('../../schedule/run');
      const { error } = await runScheduledSweep(job, async (context) =>
        (await import('../../hooks/install')).removeExtensionInstalls(context),
      );
      if (error) throw new Error(error);
    });

  schedule
    .command('self-install', { hidden: true })
    .addArgument(new Argument('<by>').choices(INSTALLERS))
    .action(async (by: Installer) => {
      const { completeSelfInstall } = await import('../../schedule/install');
      await completeSelfInstall(here(), thisProgram(by));
    });

  // npm gives an updated package no turn to run, so its first command other than a plain scan renews the job's copy.
  program.hook('postAction', async (_, command) => {
    if (command.name() === 'scan') return;
    const { renewOlderRuntime } = await import('../../store/runtime');
    await renewOlderRuntime(resolvePaths(), thisProgram('cli')).catch(() => undefined);
  });
}
