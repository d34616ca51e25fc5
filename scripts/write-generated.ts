// Rewrites the committed files that are made from the code. Tests fail when one is stale.
import { writeFileSync } from 'node:fs';
import { GENERATED } from './generated.ts';

for (const [file, render] of Object.entries(GENERATED)) writeFileSync(file, await render());
