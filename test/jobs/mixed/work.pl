# A job's program. $WORK lists what it does five times a second, such as "read:0 write:5".
# Like most programs it exits when its input ends or a write fails, unless the list has "stubborn".
use strict;
use Socket;

my %work = map { /^(\w+):?(.*)$/ } split ' ', $ENV{WORK};
my ($input, $output, @listeners, @clients);
$SIG{PIPE} = 'IGNORE';
umask 0;

sub pause { select undef, undef, undef, shift }
sub broken { exit 1 unless exists $work{stubborn} }
sub readable { vec(my $set, fileno shift, 1) = 1; return select($set, undef, undef, 0) > 0 }

# Addresses are passed on as links in the job's folder, which appear whole.
sub publish { symlink $_[1], "$ENV{PROJECT}/$_[0]" or die $! }
sub published { my $file = "$ENV{PROJECT}/$_[0]"; pause 0.05 until -l $file; return readlink $file }

sub stream { socket my $socket, shift, SOCK_STREAM, 0 or die $!; return $socket }

sub listener {
  my $socket = stream shift;
  bind $socket, shift and listen $socket, 8 or die $!;
  push @listeners, $socket;
  return getsockname $socket;
}

open $input, '<&=', $work{read} or die $! if exists $work{read};
open $output, '>&=', $work{write} or die $! if exists $work{write};

if (exists $work{serve}) {
  publish tcp => (unpack_sockaddr_in listener AF_INET, pack_sockaddr_in 0, INADDR_LOOPBACK)[0];
  publish unix => unpack_sockaddr_un listener AF_UNIX, pack_sockaddr_un "$ENV{PROJECT}/socket" if $work{serve} eq 'unix';
}
if (my $family = $work{connect}) {
  my $address = published $family;
  $input = stream $family eq 'tcp' ? AF_INET : AF_UNIX;
  connect $input, $family eq 'tcp' ? pack_sockaddr_in($address, INADDR_LOOPBACK) : pack_sockaddr_un($address) or die $!;
}

my ($O_RDWR_NOCTTY, $TIOCSPTLCK, $TIOCGPTN) = (0402, 0x40045431, 0x80045430);
if (exists $work{master}) {
  my $number = pack 'i', 0;
  sysopen $output, '/dev/ptmx', $O_RDWR_NOCTTY or die $!;
  ioctl $output, $TIOCSPTLCK, $number and ioctl $output, $TIOCGPTN, $number or die $!;
  my $terminal = '/dev/pts/' . unpack 'i', $number;
  chmod 0666, $terminal;
  publish terminal => $terminal;
}
if (exists $work{terminal}) {
  # A leader of a process session gets it as its controlling terminal. Any other process merely has it open.
  open STDIN, '+<', published 'terminal' or die $!;
  $input = \*STDIN;
}

for (1 .. 3000) {
  sysread $input, my $text, 65536 or broken if $input and readable $input;
  syswrite $output, "tick\n" or broken if $output;
  for my $listener (grep { readable $_ } @listeners) { accept my $client, $listener; push @clients, $client }
  # A server outlives its clients. `send` is not counted as writing, so it does not seem to stall when they leave.
  @clients = grep { !readable $_ and send $_, "tick\n", 0 } @clients;
  pause 0.2;
}
