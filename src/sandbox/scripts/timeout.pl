#!/usr/bin/env perl
# timeout [-k DURATION] [-s SIGNAL] [--preserve-status] [--foreground] DURATION COMMAND [ARGUMENT...]
# The `timeout` of GNU coreutils, for systems that lack it, such as macOS. It exits with 124 when the time ran out.
use strict;

sub refuse { print STDERR "timeout: $_[0]\n"; exit 125 }

sub seconds {
  my ($number, $unit) = ($_[0] // '') =~ /^(\d+\.?\d*|\.\d+)([smhd]?)$/ or refuse("'$_[0]' is not a duration");
  return $number * { '' => 1, s => 1, m => 60, h => 3600, d => 86400 }->{$unit};
}

my ($signal, $grace, $preserve, $foreground) = ('TERM', 0);
while (@ARGV && $ARGV[0] =~ /^-/) {
  local $_ = shift;
  last if $_ eq '--';
  if (/^(?:-k|--kill-after=?)(.*)/) { $grace = seconds(length $1 ? "$1" : shift) }
  elsif (/^(?:-s|--signal=?)(.*)/) { ($signal = uc(length $1 ? $1 : shift)) =~ s/^SIG// }
  elsif (/^(-p|--preserve-status)$/) { $preserve = 1 }
  elsif (/^(-f|--foreground)$/) { $foreground = 1 }
  elsif (!/^(-v|--verbose)$/) { refuse("there is no option $_") }
}
my $limit = seconds(shift);
@ARGV or refuse('no command was given');

my $child = fork // refuse("fork: $!");
if ($child == 0) {
  setpgrp unless $foreground;
  exec { $ARGV[0] } @ARGV;
  my $status = $!{ENOENT} ? 127 : 126;
  print STDERR "timeout: $ARGV[0]: $!\n";
  exit $status;
}

# Until the child has made its process group, only the child itself can be signalled.
sub send_signal { (!$foreground && kill $_[0], -$child) || kill $_[0], $child }
$SIG{$_} = \&send_signal for qw(HUP INT QUIT TERM);

# `alarm` takes whole seconds, so a second process keeps the time.
my ($parent, $expired) = ($$, 0);
$SIG{ALRM} = sub { send_signal($expired++ ? 'KILL' : $signal) };
my $clock = $limit > 0 ? fork // refuse("fork: $!") : undef;
if (defined $clock && $clock == 0) {
  close STDOUT;
  close STDERR;
  for my $pause ($limit, $grace || ()) {
    select undef, undef, undef, $pause;
    kill 'ALRM', $parent if getppid == $parent;
  }
  exit;
}
waitpid $child, 0;
my ($code, $fatal) = ($? >> 8, $? & 127);
kill 'KILL', $clock if $clock;

exit 124 if $expired && !$preserve && $fatal != 9;
exit 128 + $fatal if $expired && $fatal;
# The caller's shell can then tell a crash from an exit code.
if ($fatal) {
  $SIG{$_} = 'DEFAULT' for qw(HUP INT QUIT TERM ALRM FPE);
  kill $fatal, $$;
}
exit($fatal ? 128 + $fatal : $code);
