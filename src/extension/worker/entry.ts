// dist/scanner.js: main.ts, started from its compiled code.
import { requireCompiled } from '../../files/compiled';

requireCompiled(__filename, 'window', require, QUOTED_BUNDLE);
