// dist/cli.js: main.ts, started from its compiled code.
import { requireCompiled } from '../files/compiled';

const [first = 'scan'] = process.argv.slice(2).filter((word) => word !== '--json');

requireCompiled(__filename, ['scan', 'sessions', 'sweep'].includes(first) ? first : 'other', require, QUOTED_BUNDLE);
