// Whether a pipe's far end is open, by the kernel's own count, which takes in other users and other PID namespaces.
// poll(2) tells that without taking anything out of the pipe. Node has no poll, and nearly every Linux has Perl.
import { runSystemTool } from '../../helper';

/** One end of a pipe: the link in /proc that leads to it, what that link should read, and which end it is. */
export interface PipeEnd {
  link: string;
  pipe: string;
  isWriter: boolean;
}

/** Opens the same end once more, which changes nothing for others. Asked for no events, poll reports only a hang-up. */
const SCRIPT = String.raw`
  use Fcntl; use IO::Handle;
  while (<STDIN>) {
    my ($link, $pipe, $writes) = split;
    next unless readlink($link) eq $pipe and sysopen(my $end, $link, ($writes ? O_WRONLY : O_RDONLY) | O_NONBLOCK);
    my @poll = (fileno $end, 0);
    print $., $poll[1] ? " closed\n" : " open\n" if IO::Poll::_poll(0, @poll) >= 0;
  }`;

/** For each end, whether the other one is open. Undefined for another user's pipe. Rejects where Perl cannot be run. */
export async function areFarEndsOpen(ends: readonly PipeEnd[]): Promise<(boolean | undefined)[]> {
  const input = ends.map(({ link, pipe, isWriter }) => `${link} ${pipe} ${Number(isWriter)}\n`).join('');
  const { code, stdout } = await runSystemTool('perl', ['-e', SCRIPT], { input, env: { PERL5OPT: '', PERL5LIB: '' } });
  if (code !== 0) throw new Error('Perl could not poll a pipe');
  const answers = new Set(stdout.split('\n'));
  return ends.map((_, index) => {
    if (answers.has(`${index + 1} open`)) return true;
    return answers.has(`${index + 1} closed`) ? false : undefined;
  });
}

/** Rejects where Perl is missing or cannot poll. */
export const verifyPolling = (): Promise<unknown> => areFarEndsOpen([]);
