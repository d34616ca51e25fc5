import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// The package names itself, because this file lies at another depth in `src/` than in `dist/`.
const ROOT = dirname(createRequire(import.meta.url).resolve('ironhide/package.json'));

/** A file that ships with the package. */
export const packagePath = (relative: string) => join(ROOT, relative);
