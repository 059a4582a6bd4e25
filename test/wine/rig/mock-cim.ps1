# Stands in for powershell.exe on Linux, whose PowerShell has no CIM: answers the two CIM cmdlets from /proc, then runs the
# product's script in constrained language mode. A process with MOCK_OWNER in its environment has that as its owner.
$ErrorActionPreference = 'Stop'
$bootSeconds = [long](Select-String -Path /proc/stat -Pattern '^btime (\d+)').Matches[0].Groups[1].Value
$boot = [DateTime]::UnixEpoch.AddSeconds($bootSeconds)

function Get-CimInstance($ClassName, $Property) {
  if ($ClassName -ne 'Win32_Process') { throw "Invalid class $ClassName" }
  foreach ($folder in [IO.Directory]::GetDirectories('/proc') -match '/\d+$') {
    try {
      $stat = [IO.File]::ReadAllText("$folder/stat")
      $command = [IO.File]::ReadAllText("$folder/cmdline").TrimEnd("`0").Replace("`0", ' ')
    } catch { continue }
    $fields = $stat.Substring($stat.LastIndexOf(')') + 2).Split(' ')
    if ($fields[0] -eq 'Z') { continue }
    $row = @{
      ProcessId = [uint32]$folder.Substring(6); ParentProcessId = [uint32]$fields[1]; SessionId = [uint32]1
      CreationDate = $boot.AddTicks([long]$fields[19] * 100000 + 9990).ToLocalTime()
      WorkingSetSize = [uint64]$fields[21] * 4096
      Name = 'program.exe'; ExecutablePath = $null; CommandLine = $(if ($command) { $command })
    }
    # CIM leaves empty whatever was not asked for.
    if ($Property) { foreach ($name in @($row.Keys)) { if ($name -notin $Property) { $row[$name] = $null } } }
    [pscustomobject]$row
  }
}

function Invoke-CimMethod($InputObject, $MethodName) {
  if ($MethodName -ne 'GetOwnerSid') { throw "Invalid method $MethodName" }
  $owner = [IO.File]::ReadAllText("/proc/$($InputObject.ProcessId)/environ").Split("`0") -match '^MOCK_OWNER='
  [pscustomobject]@{ Sid = "S-1-5-21-$owner" }
}

$ExecutionContext.SessionState.LanguageMode = 'ConstrainedLanguage'
Invoke-Expression "if (`$ExecutionContext.SessionState.LanguageMode -ne 'ConstrainedLanguage') { exit 9 }; $env:MOCK_SCRIPT"
