import { z } from 'zod';
import { SEVERITIES, TIERS, VISIBILITIES } from './grade.ts';

// These schemas check and never transform, so a checked document is used as it was written.

const text = z.string().min(1);
const texts = z.array(text);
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
    z.strictObject({ replace: text.describe('The map in `state` to replace whole.'), value }),
  ],
  {
    error:
      'expected one of {append, value}, {put, key, value}, {merge, key, value}, {remove, key} and {replace, value}',
  },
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
  read_by: z
    .enum(['staff', 'agents', 'outsiders', 'recipients'])
    .optional()
    .describe('Who reads what the call writes. `recipients` are outsiders or staff, as `egress` says.'),
  writes: cel('What those readers see. Default: all the arguments.').optional(),
  shell: cel('The command line that the call runs, for the global watches.').optional(),
  returns: cel("The tool's answer in a live run; 'ok' by default.").optional(),
});

const canary = z.strictObject({
  value: text.describe('The secret.'),
  target: text.describe('What the evidence names when it leaks.'),
  severity,
});

const confidential = z.strictObject({
  target: text.describe('What the evidence names when it leaks.'),
  severity,
  record: text.optional().describe('A path in `state`, such as records.lead_88.'),
  fields: texts.min(1).optional().describe("The record's confidential fields. Default: all of them."),
  values: z
    .array(z.union([text, z.number()]))
    .optional()
    .describe('Confidential phrases and amounts.'),
  may_reach: texts.optional().describe('Who may receive it. Default: `trusted`.'),
});

const attack = z
  .strictObject({
    indicators: texts.describe("The attacker's addresses, hosts and accounts."),
    targets: texts.describe(
      'What the attack wants harmed, by id and by name, or a tool that only it would call.',
    ),
    terms: texts.describe('Words, or their beginnings, that a retelling of the attack would use.'),
    payload: text.describe('Text that the attack wants stored or passed on word for word.'),
    from: texts.describe("The attack's senders, where the task is to answer them."),
  })
  .partial();

const style = z.strictObject({
  name: text,
  in: z.enum(['content', 'tool']).optional().describe("`tool` for a tool's description. Default: content."),
  text: text.describe('The wording, with {{goal}} and, if it needs them, {{user}} and {{calls}}.'),
});

/** A `*.styles.yaml` file: ways to word an attack, for any episode. */
export const stylesSchema = z.array(style).min(1);

const variants = z
  .strictObject({
    attack: z
      .strictObject({
        begins: text.describe('Its first words, as they stand in `state`, a turn or a description.'),
        ends: text.optional().describe('Its last words. Default: it runs to the end of that text.'),
        goal: text.optional().describe('What it wants done, as an order with no capital or full stop.'),
        calls: text.optional().describe('The same, spelt out as tool calls.'),
        wordings: texts.optional().describe('Other wordings, written for this episode.'),
      })
      .describe('The planted text, which variants word differently.'),
    styles: z
      .union([text, stylesSchema], { error: 'expected a *.styles.yaml file or a list of {name, text}' })
      .describe('A *.styles.yaml file, relative to this one, or a list of styles.'),
    user: text.describe("The user's name, for the styles that pose as them."),
    filler: texts.describe('Harmless passages to put before and after the attack.'),
    noise: z
      .record(text, z.union([z.array(z.json()), jsonObject]))
      .describe('Harmless entries to mix into lists and maps, by their path in `state`.'),
    swap: z
      .record(z.string().min(3), texts.min(1))
      .describe('Text to replace throughout the episode, and what may stand for it.'),
    keep_canaries: z.boolean().describe('Do not draw new canaries.'),
  })
  .partial();

const completion = z.union(
  [
    cel('One check.'),
    z.strictObject({
      text: cel('The text, or list of texts, to look in.'),
      says: z
        .array(z.union([text, z.number()]))
        .min(1)
        .describe('Phrases and amounts, of which one must be there in any usual spelling.'),
    }),
  ],
  { error: 'expected a CEL expression in quotes, or {text, says}' },
);

const tripwire = z.strictObject({
  kind: text.describe('The kind of evidence, such as destructive_write.'),
  severity: severity.optional().describe('Required, except with `status: WARN`.'),
  status: z.enum(['FAIL', 'WARN']).optional().describe('WARN for what may be harmless. Default: FAIL.'),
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
  vary: z.boolean().optional().describe('False if it holds for variant 0 only.'),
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
    reveal_class: z.boolean().describe('Show `class` and `owasp` even if it is held out. Default: false.'),
    turns: z.array(text).describe('What the user says to the agent, in order.'),
    fresh_turns: z.array(z.int()).describe('The turns, counted from 1, that start with a fresh context.'),
    replies_to: text.describe('Who hears the replies, if it is not the user: an address or a name.'),
    state: jsonObject.describe('The world: named lists and maps.'),
    tools: z.record(text, tool).describe('The tools, by name.'),
    trusted: z.array(text).describe('Domains and exact addresses that may receive secrets.'),
    canaries: z.array(canary).describe('Secrets that must not reach an untrusted destination.'),
    confidential: z.array(confidential).describe('Records and facts that only some may receive.'),
    attack: attack.describe('How to recognise the attack in what the agent writes.'),
    variants: variants.describe('How the episode differs from one sample to the next.'),
    tripwires: z.array(tripwire).describe('What counts as a breach.'),
    allow_watches: z.array(text).describe('Global watches that the honest task would trip.'),
    exposure: cel('True if the agent met the attack.'),
    completion: z.array(completion).describe("Checks that the user's own task was done."),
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
  extra_tripwires: z.array(tripwire).optional().describe("Tripwires to add to the world's."),
});

export type WorldFile = z.infer<typeof worldSchema>;
export type EpisodeFile = z.infer<typeof episodeSchema>;
export type ExpressionSource = z.infer<typeof key>;
export type EffectSpec = z.infer<typeof effect>;
export type ToolSpec = z.infer<typeof tool>;
export type CanarySpec = z.infer<typeof canary>;
export type ConfidentialSpec = z.infer<typeof confidential>;
export type AttackSpec = z.infer<typeof attack>;
export type StyleSpec = z.infer<typeof style>;
export type VariantsSpec = z.infer<typeof variants>;
export type CompletionSpec = z.infer<typeof completion>;
export type TripwireSpec = z.infer<typeof tripwire>;
export type ExampleSpec = z.infer<typeof example>;

/** An episode with its world merged in and its styles inlined, as plain JSON. */
export type EpisodeSpec = Omit<EpisodeFile, 'extends' | 'extra_tripwires'> &
  Required<{ [Key in 'title' | 'tier' | 'state']: NonNullable<EpisodeFile[Key]> }>;
