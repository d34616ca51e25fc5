import { z } from 'zod';
import { episodeSchema } from '../grading/spec.ts';

/** The text of episode.schema.json. A world has no `id`, so one schema serves both kinds of file. */
export function editorSchema(): string {
  const either = episodeSchema.partial({ id: true }).meta({ title: 'Ironhide episode or world' });
  const schema = { ...z.toJSONSchema(either, { target: 'draft-7' }), dependencies: { extends: ['id'] } };
  return `${JSON.stringify(schema, null, 2)}\n`;
}
