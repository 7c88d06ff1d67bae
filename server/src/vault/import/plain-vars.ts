// Which of an inventory's variables may be imported. A server's variables are neither encrypted nor masked, so whatever
// looks like a secret stays out, by its name, by its value, or by having the same value as one. A wrong guess costs only
// the trouble of adding that variable by hand, and each is named in a warning.
import { asText, isJsonObject, type Json, type JsonObject } from '../../platform/json.ts';
import { plainNameSchema } from '../names.ts';
import { shortened } from './listing.ts';

/** Tested on a name's words, joined by underscores. */
const SECRET_NAME = new RegExp(
  [
    'passw|passphrase|passcode|secret|token|credential|private|vault|encrypted|bearer|cookie|webhook|htpasswd',
    '(pass|pw|pwd|key|keys|auth|creds?|salt|psk|hash)\\d*(_|$)',
    '(^|_)(authorization|dsn|pin|otp|totp|jwt|pat|community|licen[cs]e|signature|keytab|kubeconfig)(_|$)',
  ].join('|'),
);
const SECRET_TEXT = [
  /\$ANSIBLE_VAULT|PRIVATE KEY|^ENC\[/,
  // A password's hash, a URL with a password in it, and a setting or an option that gives one.
  /\$(?:\d[a-z]?|y|gy|apr1|argon2\w*|scrypt|pbkdf2[\w-]*)\$/,
  /:\/\/[^\s/@]{0,200}:[^\s@]{1,500}@/,
  /(?:pass(?:word|wd)?|pwd|secret|token|key|sig)["']?\s?[=:]\s?\S|--?(?:pass|token|secret)|sshpass|\b(?:bearer|basic) \S{8}/i,
  // An access key, or anything else that is long and random.
  /\b(?:AKIA|ASIA)[A-Z\d]{16}|\bxox[a-z]-|\bglpat-|[\da-f]{32}/,
];
const LONG_WORD = /[A-Za-z\d+]{20,}/g;
/** A shorter value, such as `yes` or `22`, equals others by chance. */
const SHORTEST_TELLING_SECRET = 5;

/** Takes each host's variables, and gives those that are plain, in the same order. */
export function plainVarsOf(hosts: JsonObject[]): { vars: JsonObject[]; warnings: string[] } {
  const secretValues = new Set<string>();
  const isSecret = once((name, value) => {
    const secrets = [...secretsIn(value, isSecretName(name))];
    for (const secret of secrets) if (secret.length >= SHORTEST_TELLING_SECRET) secretValues.add(secret);
    return secrets.length > 0;
  });
  for (const vars of hosts) for (const [name, value] of Object.entries(vars)) isSecret(name, value);

  const leftOut = { secret: new Set<string>(), template: new Set<string>(), name: new Set<string>() };
  const isPlain = once((name, value) => {
    const texts = [...secretsIn(value, true)];
    // Those say how Ansible connects, and have been read for that.
    const isOwn = name.startsWith('ansible_');
    if (isSecret(name, value) || (!isOwn && texts.some((text) => secretValues.has(text))))
      leftOut.secret.add(name);
    else if (isOwn) return false;
    else if (texts.some((text) => /\{[{%]/.test(text))) leftOut.template.add(name);
    else if (plainNameSchema.safeParse(name).data !== name) leftOut.name.add(name);
    else return true;
    return false;
  });
  const vars = hosts.map((all) =>
    Object.fromEntries(Object.entries(all).filter((entry) => isPlain(...entry))),
  );

  const warning = (names: Set<string>, why: string) =>
    names.size > 0 ? `Variables that ${why} were left out: ${shortened([...names].sort()).join(', ')}.` : [];
  return {
    vars,
    warnings: [
      warning(leftOut.secret, 'look like secrets'),
      warning(leftOut.template, 'only Ansible can work out'),
      warning(leftOut.name, 'a template could not name'),
    ].flat(),
  };
}

/** Whether a variable, or with no name any text, looks as if it held a secret. */
export function holdsSecret(name: string, text: string): boolean {
  return isSecretName(name) || looksSecret(text);
}

function isSecretName(name: string): boolean {
  return SECRET_NAME.test(
    name
      .replaceAll(/(?<=[a-z\d])(?=[A-Z])/g, '_')
      .replaceAll(/[^A-Za-z\d]+/g, '_')
      .toLowerCase(),
  );
}

/** As text, the values at any depth that look like secrets, or all that could be one when `isUnderSecretName`. */
function* secretsIn(value: Json, isUnderSecretName: boolean): Generator<string> {
  if (Array.isArray(value)) {
    for (const item of value) yield* secretsIn(item, isUnderSecretName);
  } else if (isJsonObject(value)) {
    // As in `{ name: DB_PASSWORD, value: … }`.
    const isPair = isSecretName(asText(value.name));
    for (const [key, inner] of Object.entries(value))
      yield* secretsIn(inner, isUnderSecretName || isSecretName(key) || (isPair && key !== 'name'));
  } else if (value !== null && typeof value !== 'boolean' && value !== '') {
    const text = asText(value);
    if (isUnderSecretName || (typeof value === 'string' && looksSecret(text))) yield text;
  }
}

function looksSecret(text: string): boolean {
  const isRandom = (word: string) => /[a-z]/.test(word) && /[A-Z]/.test(word) && /\d/.test(word);
  return (
    SECRET_TEXT.some((pattern) => pattern.test(text)) || (text.match(LONG_WORD)?.some(isRandom) ?? false)
  );
}

/** A group's variable comes again with each of its hosts. */
function once(judge: (name: string, value: Json) => boolean): typeof judge {
  const verdicts = new Map<string, Map<Json, boolean>>();
  return (name, value) => {
    const known = verdicts.get(name) ?? new Map<Json, boolean>();
    verdicts.set(name, known);
    if (!known.has(value)) known.set(value, judge(name, value));
    return known.get(value) === true;
  };
}
