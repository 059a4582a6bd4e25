// Scripts for Windows PowerShell 5.1 in constrained language mode, which allows cmdlets, properties, and the methods of
// a few core types. They hold no double quote, so they cross the command line intact, and they print only ASCII, so the
// console's code page cannot matter: text goes out as its UTF-16 code units.

const script = (...lines: string[]): string => ["$ErrorActionPreference = 'Stop'", ...lines, "'end'"].join('; ');

const PROPERTIES = 'ProcessId,ParentProcessId,CreationDate,SessionId,WorkingSetSize,Name,ExecutablePath,CommandLine';
const FILE_TIME = '$(if ($p.CreationDate) { $p.CreationDate.ToFileTimeUtc() } else { 0 })';
const codeUnits = (text: string): string => `([int[]][char[]][string]${text} -join ',')`;

/** One row for each process: see `parseCimTable`. */
export const LIST_SCRIPT = script(
  `foreach ($p in Get-CimInstance Win32_Process -Property ${PROPERTIES}) { @(${[
    '$p.ProcessId',
    '$p.ParentProcessId',
    FILE_TIME,
    '$p.SessionId',
    '$p.WorkingSetSize',
    codeUnits('$(if ($p.ExecutablePath) { $p.ExecutablePath } else { $p.Name })'),
    codeUnits('$p.CommandLine'),
  ].join(', ')}) -join '|'; ';' }`,
);

export const TARGETS_VARIABLE = 'ORPHAN_REAPER_TARGETS';

/**
 * Takes "PID:FILETIME" pairs, the time rounded down to a millisecond, and prints "PID delivery" for each. Reading `Handle` opens
 * the process and keeps it open, so its PID is pinned before the query that checks its identity and owner.
 */
export const TERMINATE_SCRIPT = script(
  `$wanted = @{}; $held = @{}; $rows = @{}`,
  `foreach ($t in $env:${TARGETS_VARIABLE} -split ',') { $id, $time = $t -split ':'; $wanted[[int]$id] = [long]$time }`,
  `foreach ($h in Get-Process) { if ($wanted.ContainsKey($h.Id) -and $h.Handle) { $held[$h.Id] = $h } }`,
  `foreach ($p in Get-CimInstance Win32_Process) { $rows[[int]$p.ProcessId] = $p }`,
  `$me = (Invoke-CimMethod -InputObject $rows[$PID] -MethodName GetOwnerSid).Sid`,
  `foreach ($id in $wanted.Keys) { $p = $rows[$id]; $result = 'denied'`,
  `try { if (-not $p) { $result = 'gone' } else { $past = ${FILE_TIME} - $wanted[$id]`,
  `if ($past -lt 0 -or $past -ge 10000) { $result = 'changed' } ` +
    `elseif ($me -and $held[$id] -and (Invoke-CimMethod -InputObject $p -MethodName GetOwnerSid).Sid -eq $me) ` +
    `{ Stop-Process -InputObject $held[$id] -Force; $result = 'sent' } } } ` +
    `catch { if ($held[$id].HasExited) { $result = 'gone' } }`,
  `@($id, $result) -join ' ' }`,
);
