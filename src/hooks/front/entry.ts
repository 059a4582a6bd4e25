// dist/hook.js: main.ts, started from its compiled code.
import { requireCompiled } from '../../files/compiled';

requireCompiled(__filename, 'hook', require, QUOTED_BUNDLE);
