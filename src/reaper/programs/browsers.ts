import type { Invocation } from './invocation';
import { optionValue } from './options';

export interface Browser {
  isHeadless: boolean;
  /** Has a throwaway profile, or comes from Playwright's cache. A debugging port alone proves nothing. */
  isDisposable: boolean;
  isDriven: boolean;
}

const BROWSER =
  /^(?:(?:google[ -])?chrome(?:[ -](?:stable|beta|canary|for testing))?|chromium(?:-browser)?|(?:chrome-)?headless[_-]shell|msedge|microsoft[ -]edge|brave(?:[ -]browser)?|firefox(?:-bin|-esr)?|minibrowser)$/i;
const GENERATED_PROFILE = /(?:playwright_\w+dev_profile|puppeteer_dev_\w+_profile|rust_mozprofile)/;
const TEMPORARY_FOLDER = /^(?:\/private)?(?:\/tmp|\/var\/folders\/[^/]+\/[^/]+\/T)\/.|\/AppData\/Local\/Temp\/./i;

export function browserOf({ stem, executable, args, form }: Invocation): Browser | undefined {
  if (form === 'bare' || form === 'module' || !BROWSER.test(stem)) return undefined;
  const profile = optionValue(args, /^--?(?:user-data-dir|profile)$/)?.replaceAll('\\', '/') ?? '';
  return {
    isHeadless: /headless/i.test(stem) || args.some((arg) => /^--?headless(?:=(?!false)|$)/.test(arg)),
    isDisposable:
      GENERATED_PROFILE.test(profile) || TEMPORARY_FOLDER.test(profile) || executable.includes('/ms-playwright/'),
    isDriven: args.some((arg) => /^--?(?:remote-debugging-pipe|juggler-pipe|enable-automation)$/.test(arg)),
  };
}
