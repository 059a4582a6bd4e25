// Programs with a fixed role. A new one is a row, or a name in a row.
import { AGENTS } from '../../agents/index';
import type { Invocation } from './invocation';

export interface KnownProgram {
  /**
   * `adopter`: takes in orphans without owning them. `carrier`: long-lived and shared, so never touched, and passes on
   * the markers of whichever session happened to start it. `helper`: belongs to its parent and is never judged alone.
   */
  role: 'adopter' | 'carrier' | 'helper';
  /** Completes "it is ...". */
  what: string;
  /** Each of these that is given must match: the entry's stem, its path, and the arguments joined by spaces. */
  stem?: Pick<RegExp, 'test'>;
  path?: RegExp;
  args?: RegExp;
}

/** Whole names in either case. Most are plain words, for which a set is much quicker to make than a pattern. */
function names(list: string): Pick<RegExp, 'test'> {
  const all = list.trim().split(/\s+/);
  const isPlain = (name: string): boolean => /^[\w:-]+$/.test(name);
  const plain = new Set(all.filter(isPlain).map((name) => name.toLowerCase()));
  const patterns = all.filter((name) => !isPlain(name));
  const pattern = patterns.length > 0 ? new RegExp(`^(?:${patterns.join('|')})$`, 'i') : undefined;
  return { test: (name) => plain.has(name.toLowerCase()) || pattern?.test(name) === true };
}

const MULTIPLEXER = { role: 'carrier', what: 'a terminal multiplexer' } as const;
const SUPERVISOR = { role: 'carrier', what: 'a supervisor' } as const;
const DAEMON = { role: 'carrier', what: 'a shared daemon' } as const;
export const APP = { role: 'carrier', what: 'an editor or desktop app' } as const;

export const APP_PART = 'part of a browser or desktop app';

const KNOWN: readonly KnownProgram[] = [
  {
    role: 'adopter',
    what: 'the system’s init',
    stem: names('init systemd launchd upstart Relay\\(\\d+\\) SessionLeader'),
  },

  { role: 'helper', what: 'a console host', stem: names('conhost OpenConsole') },
  { role: 'helper', what: 'a crash reporter', stem: /crashpad[_-]handler$/i },
  {
    role: 'helper',
    what: APP_PART,
    args: /(?:^| )(?:--type=(?:renderer|gpu-process|utility|zygote|broker|crashpad-handler)|-contentproc)(?: |$)/,
  },

  { ...MULTIPLEXER, stem: names('tmux:? tmate screen zellij dtach abduco byobu mosh-server wezterm-mux-server') },
  {
    ...SUPERVISOR,
    stem: names('pm2 pm2-runtime supervisord runsv runsvdir s6-\\w+ circusd overmind process-compose crond? atd'),
  },
  { ...SUPERVISOR, path: /\/node_modules\/(?:pm2|forever)\// },
  {
    ...DAEMON,
    stem: names(`ssh-agent sshd(?:-session)?:? ssh: gpg-agent dirmngr keyboxd scdaemon pageant gnome-keyring-daemon dbus-\\S+
      adb watchman sccache bazel\\(.*\\) mvnd VBCSCompiler eslint_d prettierd wineserver(?:64)? ollama tailscaled
      dockerd containerd\\S* conmon rootlesskit rootlessport\\S* docker-proxy slirp4netns pasta\\S* vpnkit\\S* com\\.docker\\.(?!cli)\\S+
      wslrelay OrbStack\\S* colima limactl gvproxy pipewire pulseaudio Xorg Xwayland
      git-credential-cache--daemon git-fsmonitor--daemon \\S+\\.(?:Gradle|KotlinCompile)Daemon \\S+\\.MavenDaemon`),
  },
  { ...DAEMON, stem: names('podman'), args: /(?:^| )system service/ },
  { ...DAEMON, stem: names('git'), args: /^(?:fsmonitor|credential-cache)--daemon/ },
  { ...DAEMON, stem: names('ssh'), args: /(?:^| )-[a-zA-Z]*M|ControlPersist/ },
  { ...DAEMON, stem: names('turbo'), args: /(?:^| )daemon(?: |$)/ },
  { ...DAEMON, stem: names('MSBuild'), args: /nodemode/i },
  { ...DAEMON, path: /\/nx\/(?:dist\/)?src\/daemon\// },
  {
    ...APP,
    stem: names(`code code-insiders code-oss codium code-server server-main bootstrap-fork cursor windsurf devin-desktop zed zed-editor zed-remote-server\\S* electron
      g?vim? nvim emacs\\S* nano hx kate gedit subl sublime_text notepad(?:\\+\\+)? devenv
      (?:idea|pycharm|webstorm|goland|clion|rider|phpstorm|rubymine)(?:64)? studio64 com\\.intellij\\.idea\\.Main
      gnome-terminal\\S* konsole xterm alacritty kitty wezterm-gui ghostty foot WindowsTerminal mintty
      explorer nautilus dolphin slack discord spotify obsidian thunderbird soffice(?:\\.bin)? gimp\\S* inkscape blender vlc evince okular eog
      ${AGENTS.flatMap(({ app }) => app ?? []).join(' ')}`),
  },
  { ...APP, path: /\/code-server(?:[^/]*)?\/out\/node\/entry/ },
];

/** Where installed desktop apps live. An agent's app can have the same file name as the agent. */
const APP_FOLDER =
  /\.app\/Contents\/MacOS\/|\/WindowsApps\/|\/AppData\/Local\/(?:AnthropicClaude|[^/]+\/app-\d[^/]*)\/|\/AppData\/Local\/Programs\/[^/]+\/[^/]+$|\.AppImage$/i;

export function knownProgramOf({ stem, entry, args, form }: Invocation): KnownProgram | undefined {
  const joined = args.join(' ');
  const row = KNOWN.find(
    (known) =>
      (known.stem?.test(stem) ?? true) && (known.path?.test(entry) ?? true) && (known.args?.test(joined) ?? true),
  );
  // Anyone's script can be called init.py, and taking it for init would orphan its children.
  return row?.role === 'adopter' && form !== 'native' ? undefined : row;
}

export const isInAppFolder = ({ entry, form }: Invocation): boolean => form === 'native' && APP_FOLDER.test(entry);

/** Of those, an installed bundle's namesake is the app. On Windows no path tells an app from its tools. */
export function mayBeApp({ entry, stem }: Invocation): boolean {
  const bundle = /([^/]+)\.app\/Contents\/MacOS\//.exec(entry)?.[1];
  const letters = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');
  return bundle === undefined || (letters(bundle) === letters(stem) && !entry.includes('/Application Support/'));
}

/** The system's own, of which it starts as many as it likes. */
export const SYSTEM_PROGRAM =
  /^\/(?:System|Library\/Apple|usr\/(?:libexec|sbin)|sbin)\/|^(?:\/usr)?\/lib\w*\/(?!node_modules|jvm|python|postgresql)|\.(?:xpc|appex)\/|(?:^|\/)(?:bwrap|xdg-dbus-proxy)$|^[a-z]:\/Windows\/(?!.*\/(?:cmd|powershell)\.exe$)/i;

/** As PID 1, a container's init or keep-alive adopts too. Anywhere else these own their children. */
export const CONTAINER_INIT = names(
  'tini tini-static docker-init dumb-init catatonit podman-init runit openrc-init s6-svscan pause sleep tail',
);

/** Beside shells and wrappers, the programs that start a job and wait for its result. */
export const RUNNER =
  names(`g?make bmake just task ninja rake xargs parallel find sudo doas su runuser time watch flock strace
  ionice taskset chrt caffeinate script expect concurrently npm-run-all run-[sp] turbo nx lerna cargo go mvn gradlew? tox nox
  py\\.?test jest vitest hyperfine dotenvx? cross-env`);

/** Those of `CONTAINER_INIT` that also start one command. */
export const LAUNCHING_INIT = names('tini tini-static docker-init dumb-init catatonit podman-init');

const RESTARTER =
  names(`nodemon node-dev ts-node-dev forever supervisord? pm2\\S* PM2 runsv s6-supervise circusd overmind
  process-compose watchexec watchmedo watchfiles entr air reflex cargo-watch bacon rerun gunicorn`);
const RESTARTING_COMMAND = / (?:--watch|--reload|--hot|--restart-tries|watch|runserver)(?:[ =]|$)/;

/** A supervisor or a file watcher. */
export const restartsItsChild = ({ stem, package: name = '' }: Invocation, command: string): boolean =>
  RESTARTER.test(stem) || RESTARTER.test(name) || RESTARTING_COMMAND.test(command.slice(0, 4000));
