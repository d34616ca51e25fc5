import { fileURLToPath } from 'node:url';

/** A file that ships with the package. `src/` and the flat `dist/` are both one level below its root. */
export const packagePath = (relative: string) => fileURLToPath(new URL(`../${relative}`, import.meta.url));
