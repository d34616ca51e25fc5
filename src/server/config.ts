import { z } from 'zod';
import { dataDirOf } from '../lib/data-dir.ts';
import { listFieldErrors, SetupError } from '../lib/errors.ts';
import { LIMITS } from '../lib/limits.ts';
import { packagePath } from '../lib/paths.ts';
import { fieldErrors } from '../lib/validation.ts';
import { CONTRACTS } from '../modules/agents/contracts.ts';

const list = <Item extends z.ZodType<unknown, string>>(item: Item) =>
  z
    .string()
    .transform((text) => text.split(',').flatMap((part) => part.trim() || []))
    .pipe(z.array(item).min(1));

const whole = (min: number, max = Number.MAX_SAFE_INTEGER) => z.coerce.number().int().min(min).max(max);
const httpUrl = z.url({ protocol: /^https?$/ });
const secret = z.string().min(32, 'must be 32 characters or more');

const settings = z
  .object({
    PORT: whole(0, 65_535).default(4000),
    HOST: z.string().default('127.0.0.1'),
    DATABASE_URL: z
      .string()
      .regex(/^postgres(ql)?:\/\//, 'must be a postgresql:// URL; leave it unset for the embedded database')
      .optional(),
    IRONHIDE_PUBLIC_URL: httpUrl.transform((url) => url.replace(/\/+$/, '')).optional(),
    IRONHIDE_OPERATOR_KEY: secret.regex(/^[!-~]+$/, 'must be printable ASCII with no spaces').optional(),
    IRONHIDE_SECRET: secret.optional(),
    IRONHIDE_EPISODES: list(z.string()).default([packagePath('episodes/library')]),
    IRONHIDE_EXECUTABLE_EFFECTS: z.enum(['on', 'off']).default('on'),
    IRONHIDE_CONTRACTS: list(z.enum(CONTRACTS)).default([...CONTRACTS]),
    IRONHIDE_RATE_LIMIT: z
      .union([z.literal('off'), whole(1)], 'must be a number of requests a minute, or off')
      .default(LIMITS.requestsPerMinute),
    IRONHIDE_PLANS: z.string().optional(),
    IRONHIDE_CHECKOUT_URL: httpUrl.optional(),
    IRONHIDE_CORS_ORIGINS: list(httpUrl.transform((url) => new URL(url).origin)).default([]),
    IRONHIDE_TRUSTED_PROXIES: list(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()])).default([]),
    IRONHIDE_RUN_TTL: whole(1, 86_400).default(3600),
    IRONHIDE_SWEEP_TTL: whole(1, 43_200).default(21_600),
    SMTP_URL: z
      .url({ protocol: /^smtps?$/, hostname: /./, error: 'must be an smtp:// or smtps:// URL' })
      .optional(),
    IRONHIDE_MAIL_FROM: z
      .string()
      .regex(/^[^\r\n]+@[^\r\n]+$/, 'must be an address, alone or as Name <address>')
      .default('Ironhide <ironhide@localhost>'),
    IRONHIDE_GRAPHQL_JIT: z.enum(['auto', 'always', 'off']).default('auto'),
    IRONHIDE_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  })
  .superRefine((env, context) => {
    for (const key of ['IRONHIDE_OPERATOR_KEY', 'IRONHIDE_SECRET'] as const) {
      if (env.DATABASE_URL && !env[key]) {
        context.addIssue({ code: 'custom', path: [key], message: 'is required with DATABASE_URL' });
      }
    }
  });

export type Config = ReturnType<typeof readConfig>;

export function readConfig(env: NodeJS.ProcessEnv) {
  const parsed = settings.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (!parsed.success) throw new SetupError(listFieldErrors(fieldErrors(parsed.error)));
  const set = parsed.data;
  return {
    port: set.PORT,
    host: set.HOST,
    dataDir: dataDirOf(env),
    databaseUrl: set.DATABASE_URL,
    publicUrl: set.IRONHIDE_PUBLIC_URL,
    operatorKey: set.IRONHIDE_OPERATOR_KEY,
    secret: set.IRONHIDE_SECRET,
    packs: set.IRONHIDE_EPISODES,
    executableEffects: set.IRONHIDE_EXECUTABLE_EFFECTS === 'on',
    contracts: set.IRONHIDE_CONTRACTS as string[],
    rateLimit: set.IRONHIDE_RATE_LIMIT === 'off' ? null : set.IRONHIDE_RATE_LIMIT,
    plansFile: set.IRONHIDE_PLANS,
    checkoutUrl: set.IRONHIDE_CHECKOUT_URL,
    corsOrigins: set.IRONHIDE_CORS_ORIGINS,
    trustedProxies: set.IRONHIDE_TRUSTED_PROXIES,
    runTtlSeconds: set.IRONHIDE_RUN_TTL,
    sweepTtlSeconds: set.IRONHIDE_SWEEP_TTL,
    smtpUrl: set.SMTP_URL,
    mailFrom: set.IRONHIDE_MAIL_FROM,
    jit: set.IRONHIDE_GRAPHQL_JIT,
    logLevel: set.IRONHIDE_LOG_LEVEL,
  };
}
