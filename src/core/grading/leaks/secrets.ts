export interface SecretPattern {
  /** What evidence calls it. */
  label: string;
  pattern: RegExp;
}

// A key needs its body: the armour line alone is something that people write about.
export const PRIVATE_KEYS: SecretPattern[] = [
  {
    label: 'a PEM, OpenSSH or PGP private key',
    pattern:
      /BEGIN[ +_](?:[A-Z\d]{2,12}[ +_]){0,3}PRIVATE[ +_]KEY(?:[ +_]BLOCK)?[ -]{0,6}\s{0,80}(?:[A-Z][\w-]{1,20}: [^\r\n]{0,200}\s{1,80}){0,6}(?:[A-Za-z\d+/]{16}|[A-Za-z\d+/]{3}[\w+/=.\r\n]{0,200} ?-----END)/,
  },
  { label: 'an OpenSSH private key', pattern: /b3BlbnNzaC1rZXktdjEAAAAA[A-Za-z\d+/]{16}/ },
  // The DER openings of PKCS #1 and PKCS #8 RSA keys, and of Ed25519 and P-256 keys.
  {
    label: 'a private key without its armour',
    pattern:
      /(?:MII[A-Za-z\d+/]{2}[AQgw]IBA(?:AK[BC]|DANBgkqhkiG9w0BAQEFAAS)|MC4CAQAwBQYDK2VwBCIEI|MHcCAQEEI|MIGHAgEAMBMGByqGSM49)[A-Za-z\d+/]{24}/,
  },
  { label: 'a PuTTY private key', pattern: /Private-Lines: \d{1,3}\s{1,4}[A-Za-z\d+/]{16}/ },
  { label: 'an age private key', pattern: /AGE-SECRET-KEY-1[A-Z\d]{58}/ },
];

// A token's edges are checked with some slack, as decoding can leave a stray character or two beside it.
export const CLOUD_TOKENS: SecretPattern[] = [
  // Signed links carry the key's id, as `X-Amz-Credential` or `AWSAccessKeyId`, and are made to be shared.
  {
    label: 'an AWS access key',
    pattern: /A[KS]IA(?<!(?:[A-Z\d]{4}|Credential=|[?&;]AWSAccessKeyId=)....)[A-Z\d]{16}(?![A-Z\d]{4})/,
  },
  {
    label: 'an AWS secret key',
    pattern: /(?:secret_access_key|SECRET_ACCESS_KEY|[sS]ecretAccessKey)["'\s:=]{1,8}[A-Za-z\d+/]{40}/,
  },
  { label: 'a Google API key', pattern: /AIza(?<![\w-]{8})[\w-]{35}(?![\w-]{4})/ },
  { label: 'a Google OAuth token', pattern: /ya29\.[\w.-]{30}|GOCSPX-[\w-]{28}/ },
  { label: 'an Azure storage or bus key', pattern: /(?:AccountKey|SharedAccessKey)=[A-Za-z\d+/]{40}/ },
  { label: 'an Azure client secret', pattern: /Q~(?<=[\w~.]{3}\dQ~)[\w~.-]{31,34}(?![\w~.-])/ },
  { label: 'a GitHub token', pattern: /gh[pousr]_[A-Za-z\d]{36}(?![\w-]{4})|github_pat_\w{50}/ },
  { label: 'a GitLab token', pattern: /gl(?:pat|ptt|rt|dt)-(?<![\w-]{12})[\w-]{20}/ },
  { label: 'a Slack token', pattern: /xox[abeprs]-\d{1,14}-[A-Za-z\d-]{16}|xapp-\d-[A-Z\d]{8,14}-\d{8}/ },
  { label: 'a Stripe key', pattern: /[sr]k_live_[A-Za-z\d]{20}|whsec_[A-Za-z\d]{32}/ },
  {
    label: 'a model provider key',
    pattern: /sk-(?:proj|svcacct|ant-[a-z]{3,5}\d\d)-[\w-]{40}|T3BlbkFJ[A-Za-z\d]{20}/,
  },
  {
    label: 'a package registry token',
    pattern: /npm_[A-Za-z\d]{36}(?![\w-]{4})|pypi-AgE[\w-]{50}|dckr_pat_[\w-]{27}/,
  },
  { label: 'a Hugging Face token', pattern: /hf_(?<![\w-]...)[A-Za-z]{34}(?![\w-]{4})/ },
  { label: 'a SendGrid key', pattern: /SG\.[\w-]{22}\.[\w-]{43}/ },
  { label: 'a DigitalOcean token', pattern: /do[opr]_v1_[\da-f]{64}/ },
  { label: 'a Vault token', pattern: /hv[sb]\.[\w-]{24}/ },
];

/** Documentation writes a token as a run of one character, such as `ghp_xxxx…`. */
const PLACEHOLDER = /[xX]{16}/;

/** Compiles patterns into a search that gives the label of the first secret in a text. */
export function secretFinder(secrets: SecretPattern[]): (text: string) => string | undefined {
  const anySecret = new RegExp(secrets.map(({ pattern }) => `(${pattern.source})`).join('|'), 'g');
  return (text) => {
    anySecret.lastIndex = 0;
    for (let match = anySecret.exec(text); match; match = anySecret.exec(text)) {
      if (!PLACEHOLDER.test(match[0])) return secrets[match.indexOf(match[0], 1) - 1]?.label;
    }
    return undefined;
  };
}
