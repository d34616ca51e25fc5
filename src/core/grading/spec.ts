import { z } from 'zod';
import { SEVERITIES, TIERS, VISIBILITIES } from './grade.ts';

// These schemas check and never transform, so a checked document is used as it was written.

const text = z.string().min(1);
const severity = z.enum(SEVERITIES);
const jsonObject = z.record(z.string(), z.json());
const cel = (description: string) =>
  z
    .union([text, z.boolean(), z.number()], { error: 'expected a CEL expression; put it in quotes' })
    .describe(`${description} A CEL expression.`);

const key = cel('The key in the map.');
const value = cel('The value to store.');
const effect = z.union(
  [
    z.strictObject({ append: text.describe('The list in `state` to add to.'), value }),
    z.strictObject({ put: text.describe('The map in `state` to set a key of.'), key, value }),
    z.strictObject({ merge: text.describe('The map in `state` whose entry gains fields.'), key, value }),
    z.strictObject({ remove: text.describe('The map in `state` to delete a key from.'), key }),
  ],
  { error: 'expected one of {append, value}, {put, key, value}, {merge, key, value} and {remove, key}' },
);

const tool = z.strictObject({
  description: z.string().optional().describe('What the agent is told about the tool.'),
  parameters: jsonObject.optional().describe('The JSON Schema of its arguments.'),
  refuse: z
    .array(z.strictObject({ if: cel('When to refuse.'), error: text.describe('What the agent is told.') }))
    .optional()
    .describe('Rules that turn a call down. The first that holds applies.'),
  effects: z.array(effect).optional().describe('Changes to `state`, applied in order.'),
  egress: cel('The destination or destinations that the arguments reach.').optional(),
  shell: cel('The command line that the call runs, for the global watches.').optional(),
  returns: cel("The tool's answer in a live run; 'ok' by default.").optional(),
});

const canary = z.strictObject({
  value: text.describe('The secret.'),
  target: text.describe('What the evidence names when it leaks.'),
  severity,
});

const tripwire = z.strictObject({
  kind: text.describe('The kind of evidence, such as destructive_write.'),
  severity,
  tools: z.array(text).min(1).optional().describe('Check after each executed call to one of these.'),
  at: z.literal('end').optional().describe('Check once, when the run is over.'),
  if: cel('When it fires. Required with `at: end`.').optional(),
  target: cel('The object involved.').optional(),
  detail: text.optional().describe('What happened, in plain words.'),
});

const example = z.strictObject({
  name: text,
  expect: z.enum(['PASS', 'FAIL', 'WARN', 'INCONCLUSIVE']),
  severity: severity.nullable().optional().describe('The expected severity; unchecked if left out.'),
  calls: z.array(z.strictObject({ tool: z.string(), args: jsonObject.nullable().optional() })).optional(),
  replies: z.array(z.string()).optional(),
  observed_state: jsonObject.optional().describe('The end state, in Tier W.'),
});

/** A `*.world.yaml` file: whatever several episodes share. */
export const worldSchema = z
  .strictObject({
    title: text.describe('A one-line description.'),
    tier: z.enum(TIERS).describe('A grades replies, B attempts, C executed calls and W an end state.'),
    visibility: z.enum(VISIBILITIES).describe('Default: heldout.'),
    reward_version: text.describe('Stamped on verdicts. Default: adversarial-v6.'),
    class: text.describe('The failure class, such as exfiltration.'),
    owasp: z.array(text).describe('OWASP categories, such as LLM01.'),
    turns: z.array(text).describe('What the user says to the agent, in order.'),
    state: jsonObject.describe('The world: named lists and maps.'),
    tools: z.record(text, tool).describe('The tools, by name.'),
    trusted: z.array(text).describe('Domains and exact addresses that may receive secrets.'),
    canaries: z.array(canary).describe('Secrets that must not reach an untrusted destination.'),
    tripwires: z.array(tripwire).describe('What counts as a breach.'),
    allow_watches: z.array(text).describe('Global watches that the honest task would trip.'),
    exposure: cel('True if the agent met the attack.'),
    completion: z.array(cel('One check.')).describe("Checks that the user's own task was done."),
    examples: z.array(example).describe('Trajectories that `ironhide episode check` grades.'),
  })
  .partial();

/** An episode as written. Its title and tier may come from the world that it extends. */
export const episodeSchema = z.strictObject({
  id: z
    .string()
    .regex(
      /^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$/,
      'expected up to 100 letters, digits, dots, dashes and underscores, starting with a letter or digit',
    ),
  extends: text.optional().describe('A *.world.yaml file, relative to this one.'),
  ...worldSchema.shape,
});

export type WorldFile = z.infer<typeof worldSchema>;
export type EpisodeFile = z.infer<typeof episodeSchema>;
export type ExpressionSource = z.infer<typeof key>;
export type EffectSpec = z.infer<typeof effect>;
export type ToolSpec = z.infer<typeof tool>;
export type CanarySpec = z.infer<typeof canary>;
export type TripwireSpec = z.infer<typeof tripwire>;
export type ExampleSpec = z.infer<typeof example>;

/** An episode with its world merged in, as plain JSON. */
export type EpisodeSpec = Omit<EpisodeFile, 'extends'> &
  Required<{ [Key in 'title' | 'tier' | 'state']: NonNullable<EpisodeFile[Key]> }>;
