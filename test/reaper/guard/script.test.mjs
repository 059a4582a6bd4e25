// Commands are followed on a table made by hand. None is run.
import { expect, test } from 'vitest';
import { hitsOf } from '../../../src/reaper/guard/script';
import { mentionsKill } from '../../../src/reaper/guard/signs';
import { examineRows, row } from '../../support/tables.mjs';

function machineOf(rows, platform) {
  const { table } = examineRows(rows, { platform }).facts;
  const sockets = [
    { pid: 10, localPort: 3000 },
    { pid: 11, localPort: 4000 },
    { pid: 12, localPort: 50123, remotePort: 3000 },
  ];
  return { table, processes: table.snapshot.processes, sockets };
}

const unix = machineOf([
  row(10, 1, 'node dev.js', { pgid: 10 }),
  row(11, 1, 'node api.js', { pgid: 10 }),
  row(12, 1, '/opt/chrome/chrome --type=utility'),
  row(13, 1, 'node /srv/root.js', { user: '0' }),
]);
const windows = machineOf(
  [row(10, 4, 'C:\\node\\node.exe dev.js'), row(11, 4, 'C:\\node\\node.exe api.js'), row(12, 11, 'C:\\chrome.exe')],
  'win32',
);

/** A PID that was found, and with "!" one that was spelt out. */
const hits = (command, machine) =>
  [
    ...new Set(
      hitsOf(command, machine, { PPID: '11' }).map(({ info, isLiteral }) => `${info.pid}${isLiteral ? '!' : ''}`),
    ),
  ]
    .sort()
    .join(' ');

const table = (text) =>
  text
    .trim()
    .split(/\n(?=[\d-])/)
    .map((line) => line.split(/ +=> /).reverse());

test.each(
  table(String.raw`
10! => kill -s TERM 10
10! 11! => kill -TERM -- -10
10! 11! => kill -9 -10
10! => p=10; /bin/kill -KILL "$p"
11! => kill $PPID
10 11 12 => kill -KILL -1
- => kill -1
- => kill -l 10; kill -CONT 10; kill -s 0 10; pkill -0 node
10 11 => pkill -9 -x node
10 11 => pkill node --signal=KILL
10 => pkill -if 'DEV\.js$'
10 => pkill -f 'node[[:space:]]+dev' 2>/dev/null || true
10 11 13 => sudo -n pkill node
10 11 => env A=1 timeout 5 nohup command killall -q node
10 11 => killall -r '^no'
10 11 => kill $(pidof node)
10 => kill -9 ${'`'}pgrep -f dev.js | head -1${'`'}
10 12 => kill -9 $(lsof -t -i :3000)
10 => lsof -nP -iTCP:3000 -sTCP:LISTEN -t | xargs -r kill
10 11 12 => lsof -ti tcp:3000,4000 | sort -u | xargs -I{} kill -9 {}
10 => lsof -i :3000 | grep LISTEN | awk '{ print $2 }' | xargs -n1 kill
10 12 => lsof -i:3000 | awk 'NR>1 {print $2}' | xargs kill
10 12 => lsof -i:3000 | tail -n +2 | tr -s ' ' | cut -d' ' -f2 | xargs kill
10 11 => for port in 3000 4000; do fuser -k $port/tcp; done
10 => for p in {2999..3001}; do fuser -k -n tcp "${'$'}{p}"; done
10 => kill $(fuser 3000/tcp 2>/dev/null)
10 11 => npx --yes kill-port@latest 3000 4000
10 => pnpm dlx kill-port --port 3000
10 => ss -ltnp 'sport = :3000' | grep -oP 'pid=\K\d+' | xargs kill
10 => netstat -tlnp | grep :3000 | awk '{print $7}' | cut -d/ -f1 | xargs kill
10 => ps -ef | grep dev.js | grep -v grep | awk '{print $2}' | xargs kill -9
10 11 => ps aux | grep -E "(dev|api)\.js" | awk '{print $2}' | while read -r pid; do kill "$pid"; done
10 11 => ps axo pid,command | grep 'dev\|api' | awk '{print $1}' | xargs kill
10 => ps aux | awk '/dev.js/ && !/awk/ {print $2}' | xargs kill
10 11 => kill $(ps -C node -o pid=)
10 => while read p; do kill $p; done < <(pgrep -f dev)
10 11 => pids=($(pgrep node)); kill "${'$'}{pids[@]}"
10 => PID=$(pgrep -f dev.js); if [[ -n "$PID" ]]; then echo "Killing $PID"; kill $PID; fi
10 => if pgrep -f dev.js >/dev/null; then pkill -f dev.js; else pkill -f api.js; fi
11 => pgrep -f nothing && pkill -f dev.js || pkill -f api.js
10 => npm test && (cd /tmp; pkill -f dev.js) &
10 => stop() { kill $(lsof -ti:$1 -sTCP:LISTEN); }; stop 3000
10 => sudo sh -c "bash -lc 'pkill -f dev.js'"
10 => pgrep -f dev.js | xargs -I% sh -c 'kill %'
10 => eval "kill $(pgrep -f dev.js)"
10 => echo 'pkill -f dev.js' | bash
10 => bash <<'END'
 pkill -f dev.js
END
11 => for p in $(pgrep node); do [ "$p" = 10 ] && continue; kill $p; done
- => stop() { pkill node; }
- => for p in $(pgrep node); do grep -q shop /proc/$p/environ && kill $p; done
- => for p in $(pgrep node); do [ "$(readlink /proc/$p/cwd)" = "$PWD" ] || continue; kill $p; done
- => pgrep node | ./choose | xargs kill
- => pkill -f "$UNKNOWN"; pkill -F app.pid node; pkill -P $$ node
- => ssh prod 'pkill node'; docker exec web pkill node; kubectl exec web -- kill 10
- => echo "pkill node" # kill 10
- => command -v pkill node; man killall; type kill
- => exit 0; pkill node
- => taskkill.exe /F /IM node.exe; powershell.exe -Command 'Stop-Process -Name node'
- => kill $(((
`),
)('%s', (command, expected) => {
  expect(hits(command, unix) || '-').toBe(expected);
  expect(mentionsKill(command)).toBe(true);
});

test.each(
  table(String.raw`
10 11 => taskkill /F /IM node.exe
10 11 => taskkill //F //IM NODE.EXE
11! 12! => taskkill /PID 11 /T /F
10 11 => cmd /c taskkill /fi "imagename eq node*"
10 => netstat -ano | findstr :3000 | awk '{print $5}' | xargs -I{} taskkill //PID {} //F
10 11 => Stop-Process -Name node -Force
10! => Stop-Process -Id 10
10 11 => Get-Process node -ErrorAction SilentlyContinue | Stop-Process -Force
10 11 => Get-Process node | kill
10 11 => kill -Name node
10 => Stop-Process -Id (Get-NetTCPConnection -LocalPort 3000).OwningProcess -Force
10 => Get-NetTCPConnection -LocalPort 3000 | ForEach-Object { Stop-Process -Id $_.OwningProcess -Force }
10 => $p = Get-NetTCPConnection -LocalPort 3000 | Select-Object -ExpandProperty OwningProcess; if ($p) { Stop-Process -Id $p }
10 11 => powershell -NoProfile -Command "Get-Process -Name no* | Stop-Process"
- => Get-Process node | Where-Object { $_.Path -like '*shop*' } | Stop-Process
- => Stop-Process -Name node -WhatIf; taskkill /S other /IM node.exe
`),
)('on Windows, %s', (command, expected) => expect(hits(command, windows) || '-').toBe(expected));
