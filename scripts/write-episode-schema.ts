import { writeFileSync } from 'node:fs';
import { editorSchema } from '../src/episodes/editor-schema.ts';

writeFileSync(new URL('../episode.schema.json', import.meta.url), editorSchema());
