const OUR_SETTING = /^(IRONHIDE_.*|DATABASE_URL|SMTP_URL|PGPASSWORD)$/i;
const OUR_KEY = /wk_(live|owner|operator)_/;

/** The environment without our settings, and without any copy of a key or secret under another name. */
export function withoutSecrets(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const secrets = [env.IRONHIDE_API_KEY, env.IRONHIDE_OPERATOR_KEY, env.IRONHIDE_SECRET].flatMap(
    (secret) => secret?.trim() || [],
  );
  const isSecret = (value: string) => OUR_KEY.test(value) || secrets.some((secret) => value.includes(secret));
  return Object.fromEntries(
    Object.entries(env).filter(([name, value = '']) => !OUR_SETTING.test(name) && !isSecret(value)),
  );
}

const SECRET_NAME = /^(?!\d)(?=\w+$).*(KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL)/i;
const SHORTEST_SECRET = 8;

/** For text that goes into a report: the value of each variable that is named like a secret becomes `${NAME}`. */
export const withSecretsNamed = (text: string, env: NodeJS.ProcessEnv): string =>
  Object.entries(env)
    .flatMap(([name, value = '']) =>
      SECRET_NAME.test(name) && value.length >= SHORTEST_SECRET ? { name, value } : [],
    )
    .sort((a, b) => b.value.length - a.value.length)
    .reduce((rest, { name, value }) => rest.replaceAll(value, () => `\${${name}}`), text);
