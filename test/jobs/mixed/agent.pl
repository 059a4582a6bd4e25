# Stands in for Claude Code: its session file, markers, tool shell and hooks. USR1 is /exit, and USR2 is /clear.
# With a script it runs that as one tool call, and without one it is a resumed conversation.
use strict;

my ($script) = @ARGV;
my ($id, $hook, $project) = delete @ENV{qw(CONVERSATION HOOK PROJECT)};
my $file = "$ENV{HOME}/.claude/sessions/$$.json";
my $ticks = do { open my $stat, '<', "/proc/$$/stat" or die $!; (split ' ', <$stat>)[21] };
my $started = time . '000';

sub save { open my $out, '>', $_[0] or die "$_[0]: $!"; print $out $_[1] }

sub hook {
  my ($action, $fields) = @_;
  return unless $hook;
  open my $to, '|-', 'node', $hook, 'claude', $action or die $!;
  print $to qq({"session_id":"$id","cwd":"$project",$fields});
  close $to;
}

sub begin {
  @ENV{qw(CLAUDECODE CLAUDE_PID CLAUDE_CODE_SESSION_ID)} = (1, $$, $id);
  save $file, qq({"pid":$$,"sessionId":"$id","cwd":"$project","startedAt":$started,"procStart":"$ticks"});
  hook start => qq("source":"$_[0]");
}

$SIG{$_} = sub { hook end => '"reason":"other"'; unlink $file; exit } for qw(USR1 INT TERM HUP);
$SIG{USR2} = sub { hook end => '"reason":"clear"'; $id =~ s/^.{8}/ffffffff/; begin 'clear'; save "$project/cleared" };

begin $script ? 'startup' : 'resume';
if ($script) {
  my $shell = fork // die $!;
  if (!$shell) {
    open STDIN, '<', '/dev/null';
    open STDOUT, '>', "$ENV{HOME}/claude-0/shop/$id/tasks/b1.output" or die $!;
    open STDERR, '>&', \*STDOUT;
    @ENV{qw(PART PROJECT)} = ('shell', $project);
    exec 'setsid', 'bash', '-c', $script;
  }
  $SIG{CHLD} = 'IGNORE' if $script =~ /^wait$/m;
  waitpid $shell, 0 unless $SIG{CHLD};
  hook record => '"tool_input":{"command":"' . $script =~ s/(["\\])/\\$1/gr =~ s/\n/\\n/gr . '"}';
}
save "$project/" . ($script ? 'started' : 'resumed');
sleep 1 while time - $^T < 600;
