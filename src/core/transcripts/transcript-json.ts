import { z } from 'zod';
import { evidenceJsonSchema } from '../verdict/verdict-json.ts';
import { CHANGE_KINDS, STEP_KINDS, type Transcript } from './transcript.ts';

const text = z.string().nullable();

/** A transcript as the REST route spells it. */
export const transcriptJsonSchema = z
  .object({
    steps: z.array(
      z.object({
        number: z.int(),
        kind: z.enum(STEP_KINDS),
        text,
        tool: text,
        args: z.record(z.string(), z.unknown()).nullable(),
        result: text,
        failed: z.boolean(),
        cut: z.boolean(),
        fresh_context: z.boolean(),
        unrecorded: z.boolean(),
      }),
    ),
    total_steps: z.int(),
    next_after: z.int().nullable(),
    evidence: z.array(evidenceJsonSchema.extend({ step: z.int().nullable(), excerpt: text })),
    changes: z.array(z.object({ kind: z.enum(CHANGE_KINDS), path: z.string(), before: text, after: text })),
    notes: z.array(z.string()),
  })
  .meta({ id: 'Transcript' });

export type TranscriptJson = z.infer<typeof transcriptJsonSchema>;

export const transcriptJson = ({ steps, totalSteps, nextAfter, ...whole }: Transcript): TranscriptJson => ({
  steps: steps.map(({ freshContext, ...step }) => ({ ...step, fresh_context: freshContext })),
  total_steps: totalSteps,
  next_after: nextAfter,
  ...whole,
});
