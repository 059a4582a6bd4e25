export const REDACTED = '[redacted]';

// Every repetition below is bounded or stops at a delimiter that it cannot contain, so matching stays linear.
const SECRET_WORD =
  '(?:token|secret|passw(?:or)?d|passphrase|credentials?|authorization|cookie|signature|(?:api|access|private|secret)key' +
  '|(?<![a-z])(?:key|pass|pwd|pat|auth|dsn|sig|bearer|jwt))';
const SECRET_NAME = `${SECRET_WORD}s?(?:[-_.](?:id|value|base64|string|header))?`;
const VALUE = String.raw`(?!\[redacted\])(?:\\"[^"]*"?|"(?:[^"\\]|\\.)*"?|'[^']*'?|[^\s"'&]+)`;

const PATTERNS: readonly [RegExp, string][] = [
  [/(:\/\/)[^\s/]{1,512}@/g, `$1${REDACTED}@`],
  // A password may hold a slash, which a port cannot.
  [/(:\/\/)[^\s/:@]{1,128}:(?!\d+\/)[^\s@]{1,512}@/g, `$1${REDACTED}@`],
  [/\b((?:Bearer|Basic|token)\s+)[\w.~+/=-]{8,}/g, `$1${REDACTED}`],
  // NAME=value, --name=value, ?name=value, "name": "value" and Name: value
  [
    new RegExp(String.raw`(${SECRET_NAME}(?:\\?["'])?(?:=|:(?!//)\s?))(?!(?:Bearer|Basic|token) )${VALUE}`, 'gi'),
    `$1${REDACTED}`,
  ],
  [new RegExp(String.raw`((?:^|\s)--?[\w.-]{0,64}?${SECRET_NAME}"?\s+)(?!--)${VALUE}`, 'gi'), `$1${REDACTED}`],
  [/((?:^|\s)(?:-u|--user)[ =]["']?[^\s:]{1,128}:)(?!\d+(?:\s|$))[^\s"']+/g, `$1${REDACTED}`],
  [
    /(\b(?:mysql\w{0,8}|mariadb)\s.{0,256}?-p|\bsshpass\s+-p\s*|\bredis-cli\s.{0,256}?-a\s+)(?<=\s-[pa]\s*)\S+/g,
    `$1${REDACTED}`,
  ],
  // Tokens that their issuers give a recognisable prefix.
  [
    /\b(?:(?:sk|pk|rk)[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|ntn_|sbp_|ctx7sk-|AIza)(?=[\w-]{0,64}[\dA-Z])[\w-]{16,}/g,
    REDACTED,
  ],
  [/\b(?:AKIA|ASIA)[A-Z\d]{16}\b|(?<![\w-])eyJ[\w-]{8,}\.[\w.-]+/g, REDACTED],
  [/(-----BEGIN [A-Z ]{0,32}PRIVATE KEY-----)[\w\s+/=\\]*/g, `$1${REDACTED}`],
];

const SECRET_FLAG = new RegExp(String.raw`^--?[\w.-]{0,64}?${SECRET_NAME}$`, 'i');
const SECRET_ASSIGNMENT = new RegExp(String.raw`^([\w.-]{0,64}?${SECRET_NAME}=).*`, 'is');

/** Replaces tokens, passwords and URL credentials. */
export const redact = (text: string): string =>
  PATTERNS.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text);

/** Hides whole secret arguments, whose spaces would pass for their end once the arguments are joined. */
export const hideSecretArguments = (argv: readonly string[]): string[] =>
  argv.map((argument, index) =>
    SECRET_FLAG.test(argv[index - 1] ?? '') && !argument.startsWith('--')
      ? REDACTED
      : argument.replace(SECRET_ASSIGNMENT, `$1${REDACTED}`),
  );
