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

/** White space, or a shell's line continuation. `cleanText` spells a line break as \n, and macOS's ps as \012. */
const GAP = String.raw`(?:\s|\\{1,4}(?:\s|[nrt]|01[125]))`;
const NAME = String.raw`[\w.-]{1,128}`;
/** What closes a quoted name, as in `env["TOKEN"]`. */
const CLOSING = String.raw`(?:["'\\]{0,12}["']\]?)?`;
/** =, :=, =>, == and a colon that starts no URL. A type may come first, as in `password: str = "x"`. */
const ASSIGNS = String.raw`(?:: \w{1,16} =|:=|=>|={1,3}|:(?!\/\/))`;
/** All the space before a value. An option that follows is no value. */
const SPACE = `${GAP}+(?!--|${GAP})`;
/** The start of NAME=value, ?name=value, name = "value", "name": "value", Name: value and --name value. */
const NAMED = new RegExp(
  String.raw`(?<![\w.-])(?:(${NAME})${CLOSING}${GAP}*\\?${ASSIGNS}(?:${SPACE})?|(--?${NAME})${CLOSING}${SPACE})`,
  'g',
);
/** A shell that quotes a command again turns each quote into a run of them, such as '"'"' or '\''. */
const QUOTED = String.raw`(?<quotes>["'\\]{3,32})[^]*?(?:\k<quotes>|$)|\\"[^"]*"?|"(?:[^"\\]|\\.)*"?|\$?'[^']*'?`;
const WORD = String.raw`[^\s"'&]+`;
const valueAfter = (prefix: string, bare = WORD): RegExp => new RegExp(`${prefix}(?:${QUOTED}|${bare})`, 'iy');
const VALUE = valueAfter(`(?:(?:Bearer|Basic|token)${GAP}+)?`);
/** Headers whose value goes on past a space: a scheme and its credentials, or a list of cookies. */
const HEADER_VALUES: Readonly<Record<string, RegExp | undefined>> = {
  authorization: valueAfter(String.raw`(?:[a-z][a-z\d-]{0,31}${GAP}+(?!-))?`, String.raw`(?:[^\s']+, +)*[^\s']+`),
  cookie: valueAfter('', String.raw`(?:[^\s;]+; *)*[^\s"']+`),
};

/** A secret that is known by what stands before it. */
const after = (head: string, secret = String.raw`(?:${QUOTED}|\S+)`): [RegExp, string] => [
  new RegExp(`(?<head>${head})${secret}`, 'g'),
  `$<head>${REDACTED}`,
];

const SHAPES: readonly [RegExp, string][] = [
  [/(:\/\/)[^\s/]{1,512}@/g, `$1${REDACTED}@`],
  // A password may hold a slash, which a port cannot.
  [/(:\/\/)[^\s/:@]{0,128}:(?!\d+\/)[^\s@]{1,512}@/g, `$1${REDACTED}@`],
  after(String.raw`\b(?:[Bb]earer|Basic|token)${GAP}+`, String.raw`[\w.~+/=-]{8,}`),
  // curl -u name:password, but not docker's -u 1000:1000.
  after(String.raw`(?:^|\s)(?:-u|--user)(?:=|${GAP}+)[^\s:]{1,128}:`, String.raw`(?!\d+(?:\s|$))[^\s"']+`),
  after(String.raw`\b(?:mysql\w{0,8}|mariadb)(?:\s[^]{0,256}?)?\s-p`),
  after(String.raw`\bsshpass${GAP}+-p${GAP}*`),
  after(String.raw`\bredis-cli(?:\s[^]{0,256}?)?\s-a${GAP}+`),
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
