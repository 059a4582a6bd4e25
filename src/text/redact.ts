export const REDACTED = '[redacted]';

/** One word of a name, such as the KEY of `OPENAI_API_KEY_PROD` or the Pass of `dbPass`. */
const SECRET_WORD =
  /(?:token|secret|passw(?:or)?d|passphrase|credential|authorization|cookie|signature|(?:api|access|private|secret|master|license)key|(?<!by|com|sub|multi)pass|^(?:key|pwd|pat|auth|dsn|sig|bearer|jwt))s?$/;
/** A name that ends so is about a secret without holding one, as `--token-file` is. */
const HARMLESS_ENDING = /^(?:file|path|dir|mode|type|name|method|provider|length|limit|ttl|enabled)$/;

function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4')
    .toLowerCase()
    .split(/[^a-z]+/);
  return words.some((word) => SECRET_WORD.test(word)) && !HARMLESS_ENDING.test(words.at(-1) ?? '');
}

// Every repetition below is bounded or stops at a delimiter that it cannot contain, so matching stays linear.

/** The start of NAME=value, ?name=value, "name": "value", Name: value and --name value. */
const NAMED = /(?<![\w.-])(?:([\w.-]{1,128})["'\\]{0,12}(?:=|:(?!\/\/)\s?)|(--?[\w.-]{1,128})["'\\]{0,12}\s+(?!--))/g;
/** A shell that quotes a command again turns each quote into a run of them, such as '"'"' or '\''. */
const QUOTED = String.raw`(["'\\]{3,32})[^]*?(?:\1|$)|\\"[^"]*"?|"(?:[^"\\]|\\.)*"?|\$?'[^']*'?`;
const WORD = String.raw`[^\s"'&]+`;
const valueAfter = (prefix: string, bare = WORD): RegExp => new RegExp(`${prefix}(?:${QUOTED}|${bare})`, 'iy');
const VALUE = valueAfter('(?:(?:Bearer|Basic|token) +)?');
/** Headers whose value goes on past a space: a scheme and its credentials, or a list of cookies. */
const HEADER_VALUES: Readonly<Record<string, RegExp | undefined>> = {
  authorization: valueAfter(String.raw`(?:[a-z][a-z\d-]{0,31} +(?!-))?`, String.raw`(?:[^\s']+, +)*[^\s']+`),
  cookie: valueAfter('', String.raw`(?:[^\s;]+; *)*[^\s"']+`),
};

const SHAPES: readonly [RegExp, string][] = [
  [/(:\/\/)[^\s/]{1,512}@/g, `$1${REDACTED}@`],
  // A password may hold a slash, which a port cannot.
  [/(:\/\/)[^\s/:@]{1,128}:(?!\d+\/)[^\s@]{1,512}@/g, `$1${REDACTED}@`],
  [/\b((?:[Bb]earer|Basic|token)\s+)[\w.~+/=-]{8,}/g, `$1${REDACTED}`],
  [/((?:^|\s)(?:-u|--user)[ =]["'\\]{0,12}[^\s:]{1,128}:)(?!\d+(?:\s|$))[^\s"']+/g, `$1${REDACTED}`],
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

/** Replaces tokens, passwords and URL credentials. */
export const redact = (text: string): string =>
  SHAPES.reduce((result, [shape, replacement]) => result.replace(shape, replacement), redactNamed(text));

function redactNamed(text: string): string {
  let [result, copied] = ['', 0];
  for (const { 0: head, 1: assigned, 2: flag, index } of text.matchAll(NAMED)) {
    const name = assigned ?? flag ?? '';
    const start = index + head.length;
    if (start < copied || text.startsWith(REDACTED, start) || !isSecretName(name)) continue;
    const value = HEADER_VALUES[name.toLowerCase().replace(/^(?:proxy|set)-/, '')] ?? VALUE;
    value.lastIndex = start;
    if (!value.test(text)) continue;
    result += text.slice(copied, start) + REDACTED;
    copied = value.lastIndex;
  }
  return result + text.slice(copied);
}

/** Hides whole secret arguments, whose spaces would pass for their end once the arguments are joined. */
export const hideSecretArguments = (argv: readonly string[]): string[] =>
  argv.map((argument, index) => {
    const flag = /^--?[\w.-]{1,128}$/.exec(argv[index - 1] ?? '')?.[0] ?? '';
    if (isSecretName(flag) && !argument.startsWith('--')) return REDACTED;
    // A shell's command can start with an assignment too.
    const [head, name = ''] = /^-[a-z]*c$/.test(flag) ? [] : (/^([\w.-]{1,128})(?:=|: )/.exec(argument) ?? []);
    return head && isSecretName(name) ? head + REDACTED : argument;
  });
