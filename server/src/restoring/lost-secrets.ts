// After a restore without the master key, each stored secret is replaced by a mark that names it. Using it then fails
// with that name, and it is listed until someone saves a new value over the mark.
import type { Sql } from '../platform/database.ts';
import { LOST_MARK } from '../vault/keyring.ts';

export interface LostSecret {
  /** Such as `secret "prod/deploy-token"`. */
  description: string;
  /** The page of the app where it is entered again. */
  path: string;
  /** Set for what is one person's alone. */
  ownerId: string | null;
}

/** Where one kind of secret is stored. All but `table` are SQL over a row of it. */
interface SealedKind {
  table: string;
  sealed: string;
  /** The SET clause that stores a value, where `sealed` is not simply a column. */
  assign?(value: string): string;
  description: string;
  path: string;
  ownerId?: string;
}

export const SEALED_KINDS: SealedKind[] = [
  {
    table: 'credential',
    sealed: 'sealed',
    description: `format('credential "%s/%s"', vault, name) || CASE WHEN has_sudo_password THEN ' (with its sudo password)' ELSE '' END`,
    path: `'/vault?tab=credentials'`,
  },
  {
    table: 'secret',
    sealed: 'sealed',
    description: `format('secret "%s/%s"', vault, name)`,
    path: `'/vault?tab=secrets'`,
  },
  {
    table: 'model_key',
    sealed: 'sealed_api_key',
    description: `format('model key "%s"', name) || coalesce((SELECT ' of ' || name FROM person WHERE id = owner), '')`,
    path: `'/settings/model-keys'`,
    ownerId: `nullif(owner, 'shared')`,
  },
  {
    table: 'mcp_server',
    sealed: 'sealed_token',
    description: `format('token of the MCP server "%s"', name)`,
    path: `'/settings/mcp'`,
  },
  {
    table: 'setting',
    sealed: `value->>'sealedPassword'`,
    assign: (value) => `value = jsonb_set(value, '{sealedPassword}', to_jsonb(${value}))`,
    description: `'password of the mail server'::text`,
    path: `'/settings/email'`,
  },
  {
    table: 'setting',
    sealed: `value->>'sealedClientSecret'`,
    assign: (value) => `value = jsonb_set(value, '{sealedClientSecret}', to_jsonb(${value}))`,
    description: `'client secret for single sign-on'::text`,
    path: `'/settings/sign-on'`,
  },
  {
    table: 'channel',
    sealed: 'sealed_settings',
    description: `CASE kind WHEN 'EMAIL' THEN 'list of recipients' WHEN 'SLACK' THEN 'address'
      ELSE 'address (and any secret)' END || format(' of the channel "%s"', id)`,
    path: `'/settings/channels'`,
  },
  {
    table: 'automation',
    sealed: 'sealed_webhook_secret',
    description: `format('webhook secret of the automation "%s"', id)`,
    path: `'/automations/' || id || '/edit'`,
  },
];

/** What belongs to one run cannot be entered again. It is erased, as at the run's end, and a node that needs it fails. */
const ERASURES = [
  'UPDATE run SET sealed_passwords = NULL WHERE sealed_passwords IS NOT NULL',
  'UPDATE occurrence SET sealed_inputs = NULL WHERE sealed_inputs IS NOT NULL',
  'DELETE FROM run_secret',
  // Each person's next sign-in brings a new one.
  'UPDATE identity SET sealed_refresh_token = NULL',
];

export async function markSecretsLost(tx: Sql): Promise<void> {
  for (const statement of ERASURES) await tx.query(statement);
  for (const {
    table,
    sealed,
    description,
    assign = (value: string) => `${sealed} = ${value}`,
  } of SEALED_KINDS) {
    await tx.query(
      `UPDATE ${table} SET ${assign(`$1::text || ${description}`)} WHERE ${sealed} IS NOT NULL`,
      [LOST_MARK],
    );
  }
}

export function readLostSecrets(sql: Sql): Promise<LostSecret[]> {
  const selects = SEALED_KINDS.map(
    ({ table, sealed, description, path, ownerId = 'NULL' }) =>
      `SELECT (${description}) COLLATE "C" AS description, (${path})::text COLLATE "C" AS path, ${ownerId}::text AS "ownerId"
       FROM ${table} WHERE starts_with(${sealed}, $1)`,
  );
  return sql.query(`${selects.join(' UNION ALL ')} ORDER BY description`, [LOST_MARK]);
}
