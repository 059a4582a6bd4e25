import { INTERVAL_MINUTES, type Job } from '../types';
import { escapeXml } from './xml';

export const agentLabel = (job: Job): string => `local.${job.name}.sweep`;

/** The launcher is the program, since macOS names a background item after that. */
export const agentPlist = (job: Job): string => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>
  <string>${agentLabel(job)}</string>
  <key>ProgramArguments</key>
  <array>
    <string>${escapeXml(job.launcher.sh)}</string>
    <string>schedule</string>
    <string>run</string>
    <string>${escapeXml(job.file)}</string>
  </array>
  <key>StartInterval</key>
  <integer>${INTERVAL_MINUTES * 60}</integer>
  <key>RunAtLoad</key>
  <true/>
</dict>
</plist>
`;
