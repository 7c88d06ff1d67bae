// Takes what looks like a secret out of a shell command line, and puts a variable in its place. The command means the same
// afterwards, because only whole words with nothing to expand are replaced. A wrong guess costs one secret to save.
import { basename } from 'node:path/posix';
import { holdsSecret } from '../vault/import/plain-vars.ts';

const WORD = /(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\;&|<>()`])+/g;
const QUOTED = /'([^']*)'|"([^"$`\\]*)"/g;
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

/** `setAside` gives the variable that will hold a secret. `hasDoubt` is for one that could not be taken out. */
export function withoutSecrets(
  commandLine: string,
  setAside: (secret: FoundSecret) => string,
): { command: string; hasDoubt: boolean } {
  let [count, end, lead, hasDoubt] = [0, 0, NO_LEAD, false];
  const command = commandLine.replaceAll(WORD, (word, at: number) => {
    if (/[;|]|&&/.test(commandLine.slice(end, at))) lead = NO_LEAD;
    const found = secretIn(word, lead, ++count);
    [end, lead] = [at + word.length, leadAfter(word, lead)];
    if (!found) return word;
    const value = word.slice(found.kept.length);
    if (!/[$`\\"*]|^~/.test(value.replaceAll(QUOTED, ''))) return `${found.kept}"$${setAside(found)}"`;
    hasDoubt ||= !/^"?\$/.test(value);
    return word;
  });
  return { command, hasDoubt };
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
