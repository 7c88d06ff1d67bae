import type { Database, Sql, Store } from './database.ts';
import { AppError } from './errors.ts';
import { canonicalJson, parseJson } from './json.ts';

export interface Command {
  personId: string;
  commandId: string;
  /** What is asked for, such as `pauseAutomation`. */
  name: string;
  payload: unknown;
}

/** Results are stored as JSON, so keep them to ids. */
export interface Receipt<Result> {
  duplicate: boolean;
  result: Result;
}

/** Applies each command at most once: its receipt and its effect commit together. */
export interface Commands {
  apply<Result>(command: Command, effect: (tx: Store) => Promise<Result>): Promise<Receipt<Result>>;
  /**
   * Like `apply`, for commands that must read or check things before their transaction.
   * A repeat gets its first result even when `prepare` would refuse by now.
   */
  prepareAndApply<Prepared, Result>(
    command: Command,
    prepare: () => Promise<Prepared>,
    effect: (tx: Store, prepared: Prepared) => Promise<Result>,
  ): Promise<Receipt<Result>>;
  /** The same, where `commit` writes the receipt in its own way. */
  afterPreparing<Prepared, Result>(
    command: Command,
    prepare: () => Promise<Prepared>,
    commit: (prepared: Prepared) => Promise<Receipt<Result>>,
  ): Promise<Receipt<Result>>;
  /** The receipt of an earlier use of this command, if there was one. */
  find<Result>(command: Command): Promise<Receipt<Result> | undefined>;
  /** Writes receipts for many commands whose results are known. The caller applies those that are not duplicates. */
  claim<Result>(
    tx: Sql,
    claims: { command: Command; result: Result }[],
  ): Promise<(Receipt<Result> | AppError)[]>;
}

interface ReceiptRow {
  person_id: string;
  command_id: string;
  payload_hash: string;
  result: string;
}

const COMMAND_ID = /^[^\p{Cc}\p{Cs}]{1,200}$/u;

/** `digest` is keyed, so that a receipt gives away nothing about a password in its payload. */
export function createCommands(db: Database, digest: (text: string) => string): Commands {
  const keyOf = (row: Pick<ReceiptRow, 'person_id' | 'command_id'>) => `${row.person_id} ${row.command_id}`;

  function rowOf({ personId, commandId, name, payload }: Command, result: unknown): ReceiptRow {
    if (!COMMAND_ID.test(commandId)) {
      throw new AppError('invalid_input', 'A commandId is 1 to 200 printable characters. A UUID works well.');
    }
    return {
      person_id: personId,
      command_id: commandId,
      payload_hash: digest(canonicalJson([name, payload])),
      result: JSON.stringify(result ?? null),
    };
  }

  function repeatOf<Result>(first: ReceiptRow | undefined, repeat: ReceiptRow): Receipt<Result> | AppError {
    if (first?.payload_hash === repeat.payload_hash) {
      return { duplicate: true, result: parseJson<Result>(first.result) };
    }
    return new AppError(
      'identity_conflict',
      `The commandId "${repeat.command_id}" was already used for a different request. Use a new one.`,
    );
  }

  async function claim<Result>(tx: Sql, claims: { command: Command; result: Result }[]) {
    const rows = claims.map(({ command, result }) => rowOf(command, result));
    const firsts = new Map(rows.toReversed().map((row) => [keyOf(row), row]));
    const inserted = new Set((await insertReceipts(tx, [...firsts.values()])).map(keyOf));
    const taken = [...firsts.values()].filter((row) => !inserted.has(keyOf(row)));
    if (taken.length > 0) for (const row of await selectReceipts(tx, taken)) firsts.set(keyOf(row), row);
    return rows.map((row, index) =>
      firsts.get(keyOf(row)) === row
        ? { duplicate: false, result: claims[index]?.result as Result }
        : repeatOf<Result>(firsts.get(keyOf(row)), row),
    );
  }

  function apply<Result>(command: Command, effect: (tx: Store) => Promise<Result>): Promise<Receipt<Result>> {
    return db.transaction(async (tx) => {
      const [receipt] = await claim(tx, [{ command, result: null as Result }]);
      if (receipt instanceof AppError) throw receipt;
      if (receipt?.duplicate) return receipt;
      const result = await effect(tx);
      const { personId, commandId } = command;
      await tx.query('UPDATE command_receipt SET result = $3 WHERE person_id = $1 AND command_id = $2', [
        personId,
        commandId,
        JSON.stringify(result ?? null),
      ]);
      return { duplicate: false, result };
    });
  }

  async function find<Result>(command: Command): Promise<Receipt<Result> | undefined> {
    const row = rowOf(command, null);
    const [first] = await selectReceipts(db, [row]);
    const receipt = first && repeatOf<Result>(first, row);
    if (receipt instanceof AppError) throw receipt;
    return receipt;
  }

  const afterPreparing: Commands['afterPreparing'] = (command, prepare, commit) =>
    prepare().then(commit, async (error: unknown) => (await find(command)) ?? Promise.reject(error));

  return {
    apply,
    find,
    claim,
    afterPreparing,
    prepareAndApply: (command, prepare, effect) =>
      afterPreparing(command, prepare, (prepared) => apply(command, (tx) => effect(tx, prepared))),
  };
}

/** A conflict waits for the other transaction to end. Sorting keeps two batches from deadlocking. */
function insertReceipts(
  tx: Sql,
  rows: ReceiptRow[],
): Promise<Pick<ReceiptRow, 'person_id' | 'command_id'>[]> {
  return tx.query(
    `INSERT INTO command_receipt (person_id, command_id, payload_hash, result)
     SELECT * FROM json_to_recordset($1::text::json)
       AS r(person_id text, command_id text, payload_hash text, result text)
     ORDER BY 1, 2
     ON CONFLICT DO NOTHING
     RETURNING person_id, command_id`,
    [JSON.stringify(rows)],
  );
}

function selectReceipts(tx: Sql, rows: ReceiptRow[]): Promise<ReceiptRow[]> {
  return tx.query(
    `SELECT person_id, command_id, payload_hash, result FROM command_receipt
     WHERE (person_id, command_id) IN (SELECT * FROM unnest($1::text[], $2::text[]))`,
    [rows.map((row) => row.person_id), rows.map((row) => row.command_id)],
  );
}

/** Deletes one batch, and says whether there was any. */
export async function deleteReceiptsBefore(sql: Sql, cutoff: Date): Promise<boolean> {
  const deleted = await sql.query(
    `DELETE FROM command_receipt
     WHERE ctid = ANY(ARRAY(SELECT ctid FROM command_receipt WHERE created_at < $1 LIMIT 10000)) RETURNING 1`,
    [cutoff],
  );
  return deleted.length > 0;
}
