// Takes what looks like a secret out of a shell command line, and puts a variable in its place. The command means the same
// afterwards, because only whole words with nothing to expand are replaced. A wrong guess costs one secret to save.
import { basename } from 'node:path/posix';
import { holdsSecret } from '../vault/import/plain-vars.ts';

const WORD = /(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\;&|<>()`])+/g;
const QUOTED = /'([^']*)'|"([^"$`\\]*)"/g;
/** What the shell works out, or in the group what quoting keeps from it. */
const EXPANSION = /(^'[^']*'$|^"[^"$`]*"$|\\.)|\*|\$(?:\w+|\{[^}]*\}|\([^)]*\))?|`[^`]*`|^~(?=\/)/g;
/** A variable that is set, or an option with its value. */
const NAMED = /^(?:--)?([A-Za-z_][\w-]*)=/;
const NAMES_A_PLACE = /(file|path|dir|command)$/i;
const PASSWORD_OPTION = /^--(pass(word|wd|phrase)?|token|secret|api-key)$/;
/** The options after which only these programs take a password. */
const OWN_PASSWORD_OPTIONS = new Map([
  ['sshpass', ['-p']],
  ['curl', ['-u', '--user']],
  ['redis-cli', ['-a']],
]);
/** These programs take one as `-pSECRET`. */
const MYSQL = /\b(mysql|mariadb)/;

/** What comes before a word in its own command. */
interface Lead {
  previous: string;
  passwordOptions: string[];
  isMysql: boolean;
}

const NO_LEAD: Lead = { previous: '', passwordOptions: [], isMysql: false };

export interface FoundSecret {
  /** For its variable. */
  name: string;
  /** Says which part of the command it is, without giving it away. */
  label: string;
}

/** `setAside` gives the variable that will hold a secret. Throws for one that cannot be taken out. */
export function withoutSecrets(commandLine: string, setAside: (secret: FoundSecret) => string): string {
  let [count, end, nextLead] = [0, 0, NO_LEAD];
  return commandLine.replaceAll(WORD, (word, at: number) => {
    const lead = /[;|]|&&/.test(commandLine.slice(end, at)) ? NO_LEAD : nextLead;
    const found = secretIn(word, lead, ++count);
    [end, nextLead] = [at + word.length, leadAfter(word, lead)];
    if (!found) return word;
    const value = word.slice(found.kept.length);
    const written = value.replaceAll(EXPANSION, '$1');
    if (written === value) return `${found.kept}"$${setAside(found)}"`;
    if (!isStillSecret(found.kept, written.replaceAll(/['"]/g, ''), lead)) return word;
    throw new Error(
      `${found.label} looks like a secret joined to a variable or wildcard, which no file may hold. Set PASSWORD= on a line above, and write "$PASSWORD" here. If it is no secret, put the command in a script.`,
    );
  });
}

/** For what is left of a value without its expansions. The rest of a path is no secret, nor is the `user:` before one. */
function isStillSecret(kept: string, rest: string, lead: Lead): boolean {
  return holdsSecret('', rest) || (!/^(\/|$)|:$/.test(rest) && secretIn(kept + rest, lead, 0) !== undefined);
}

function leadAfter(word: string, { passwordOptions, isMysql }: Lead): Lead {
  return {
    previous: word,
    passwordOptions: OWN_PASSWORD_OPTIONS.get(basename(word)) ?? passwordOptions,
    isMysql: isMysql || MYSQL.test(word),
  };
}

function secretIn(word: string, lead: Lead, nth: number): (FoundSecret & { kept: string }) | undefined {
  const [kept = '', name = ''] = NAMED.exec(word) ?? [];
  const text = word.slice(kept.length).replaceAll(QUOTED, '$1$2');
  if (text === '' || NAMES_A_PLACE.test(name)) return undefined;
  if (name && holdsSecret(name, text)) return { kept, name, label: kept.slice(0, -1) };
  if (/^-p./.test(word) && lead.isMysql) return { kept: '-p', name: 'password', label: 'What follows -p' };
  const isPlainName = /^(\/|--?[\w-]+$|sshpass$)/.test(text);
  const looksSecret = !isPlainName && (holdsSecret('', text) || (MYSQL.test(text) && /\s-p\S/.test(text)));
  if (looksSecret || PASSWORD_OPTION.test(lead.previous) || lead.passwordOptions.includes(lead.previous))
    return { kept: '', name: `word_${nth}`, label: `Word ${nth} of the command` };
  return undefined;
}
