/* Churns short-lived processes through a small PID space: churn LOG COUNT BAIT BYSTANDER, where the last two are copies
 * of this program under a server's name and under an unknown one. A bystander logs "+" when it starts, "-" when it ends
 * by itself, and "!" for any signal that it can catch. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int log_fd;

static void note(const char *mark) { if (write(log_fd, mark, 1) != 1) _exit(1); }
static void on_signal(int number) { (void)number; note("!"); }

/* In a session of its own, as its leader or as the child of a leader that exits at once. */
static void run(char *program, char *log, char *role, int is_orphan, int is_leader) {
  if (is_orphan && is_leader && fork() != 0) _exit(0);
  setsid();
  if (is_orphan && !is_leader && fork() != 0) _exit(0);
  execl(program, program, log, role, (char *)NULL);
  _exit(1);
}

int main(int argc, char **argv) {
  log_fd = open(argv[1], O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  srand(getpid());
  if (argc == 3) {
    /* Bait and the owned bystander have the same command line, and differ only in their parent. */
    int is_bystander = getenv("BYSTANDER") != NULL;
    if (is_bystander) {
      signal(SIGTERM, on_signal);
      signal(SIGCONT, on_signal);
      note("+");
    } else if (rand() % 2) signal(SIGTERM, SIG_IGN);
    usleep(1000 * (5 + rand() % 80));
    if (is_bystander) note("-");
    return 0;
  }
  for (int i = 0; i < atoi(argv[2]); i++) {
    pid_t child;
    while ((child = fork()) < 0) { waitpid(-1, NULL, WNOHANG); usleep(1000); }
    if (child == 0) {
      /* Bait leads no session: one that did would count as a daemon, and be spared. */
      if (i % 4 != 0) setenv("BYSTANDER", "1", 1);
      run(argv[i % 4 < 2 ? 3 : 4], argv[1], "idle", i % 4 != 1, i % 4 == 1 || i % 4 == 2);
    }
    while (waitpid(-1, NULL, WNOHANG) > 0) {}
    usleep(2000);
  }
  while (wait(NULL) > 0) {}
  return 0;
}
