// How a node's output is stored and read back.
//
// Most outputs are short and hold no secret. Such an output is a plain value in its node's state, and costs nothing
// more. Any other is *stored*: it is written once, with the event that ends its node, and from then on only a small
// reference to that event moves about. A map's or subgraph's output, a run's result and a re-run's kept nodes all hold
// references, so memory does not grow with a run's output. Whoever needs a value fetches it with `readOutputs`.
//
// The ledger holds only what people may see. Where masking changed an output, its true value is sealed in `run_secret`.

import type { Sql } from '../../platform/database.ts';
import { AppError } from '../../platform/errors.ts';
import { type Json, parseJson } from '../../platform/json.ts';
import { MASK } from '../../vault/masker.ts';
import {
  hasSealedOutput,
  outputContains,
  selectOutputs,
  selectSealedOutputs,
  selectStdout,
} from './read-sql.ts';

export interface EventRef {
  runId: string;
  seq: number;
}

export interface StoredOutput extends EventRef {
  /** The size of its value. */
  bytes: number;
  /** It is what the node printed after this seq, read in this way, and has no copy outside the log. */
  stdout?: { path: string; after: number; reading: Reading };
  /** Its event holds a `Whole`, and not the value. */
  hasParts?: true;
  /** Its true value is sealed, because it has a secret in it or, with `secret: true`, is one. */
  sealed?: 'part' | 'whole';
  /** A `*****` in it stands for text that its maker never saw, or that version 0.2 did not keep. */
  masks?: 'given' | 'lost';
  /** It may ask for a notice, so the end of an occurrence has to read it. */
  mayNotify?: true;
}

/** A node's output, which is nil with neither field. Every NodeState is one. */
export interface Part {
  output?: Json;
  stored?: StoredOutput;
}

/** An output that is made of others: their list, or with `keys` an object of them. */
export interface Whole {
  parts: Part[];
  keys?: string[];
}

export type OutputRef = Part | Whole;

export const withoutLastNewline = (text: string): string => text.replace(/\r?\n$/, '');

/** Stored events name these, so they are part of the format. */
export const READINGS = {
  text: withoutLastNewline,
  lines: (stdout: string): Json => withoutLastNewline(stdout).split(/\r?\n/),
  json: (stdout: string): Json => parseJson(stdout),
};

export type Reading = keyof typeof READINGS;

export function outputBytes(output: Json | undefined): number {
  return Buffer.byteLength(typeof output === 'string' ? output : JSON.stringify(output ?? null));
}

export function bytesOf(ref: OutputRef): number {
  if ('parts' in ref) return ref.parts.reduce((sum, part) => sum + bytesOf(part), 0);
  return ref.stored?.bytes ?? outputBytes(ref.output);
}

/** The output of a state, without the rest of it. */
export function partOf({ output = null, stored }: Part): Part {
  return stored ? { stored } : { output };
}

/** A workflow's output is that of its one sink, or the list of them. */
export function outputOfSinks(sinks: Part[]): OutputRef {
  return sinks.length > 1 ? wholeOf(sinks) : partOf(sinks[0] ?? {});
}

/** A plain value, if all the parts are. */
export function wholeOf(parts: Part[], keys?: string[]): OutputRef {
  if (parts.some(({ stored }) => stored)) return { parts: parts.map(partOf), keys };
  const values = parts.map(({ output = null }) => output);
  return { output: assembled(values, keys) };
}

function assembled(values: Json[], keys: string[] | undefined): Json {
  return keys ? Object.fromEntries(keys.map((key, index) => [key, values[index] ?? null])) : values;
}

/** Whether JSON text has a `notify` key, in the value itself or in JSON that one of its strings holds. */
export function mayNotify(json: string): boolean {
  return /"notify\\*"(?:\s|\\+[nrt])*:/.test(json);
}

/** Gives the value to use for a stored output. `sealed` is undefined when it has none, or has been erased. */
export type Reveal = (stored: StoredOutput, shown: Json, sealed: string | undefined) => Json;

/** The values, as people see them unless `reveal` is given. The caller keeps their total size within bounds. */
export async function readOutputs(sql: Sql, refs: OutputRef[], reveal?: Reveal): Promise<Json[]> {
  const parts = refs.flatMap((ref) => ('parts' in ref ? ref.parts : ref));
  const byRun = Map.groupBy(
    parts.flatMap(({ stored }) => stored ?? []),
    ({ runId }) => runId,
  );
  const values = new Map<StoredOutput | undefined, Json>();
  for (const [runId, wanted] of byRun) {
    const shown = await readShown(sql, runId, wanted);
    const sealedSeqs = reveal ? wanted.flatMap(({ sealed, seq }) => (sealed ? seq : [])) : [];
    const sealed = await selectSealedOutputs(sql, runId, sealedSeqs);
    const wholes = wanted.filter(({ hasParts }) => hasParts);
    const inner = wholes.map(({ seq }) => shown.get(seq) as unknown as Whole);
    const assembledWholes = wholes.length > 0 ? await readOutputs(sql, inner, reveal) : [];
    wholes.forEach((stored, index) => values.set(stored, assembledWholes[index] ?? null));
    for (const stored of wanted.filter(({ hasParts }) => !hasParts)) {
      const value = shown.get(stored.seq) ?? null;
      values.set(stored, reveal ? reveal(stored, value, sealed.get(stored.seq)) : value);
    }
  }
  const valueOf = ({ output = null, stored }: Part) => values.get(stored) ?? output;
  return refs.map((ref) => ('parts' in ref ? assembled(ref.parts.map(valueOf), ref.keys) : valueOf(ref)));
}

export async function readOutput(sql: Sql, ref: OutputRef, reveal?: Reveal): Promise<Json> {
  return (await readOutputs(sql, [ref], reveal))[0] ?? null;
}

/** Whether only its masked form is left. Its value stays in the database. */
export async function isErased(sql: Sql, { runId, seq, sealed, masks }: StoredOutput): Promise<boolean> {
  if (sealed) return !(await hasSealedOutput(sql, runId, seq));
  return masks === 'lost' && outputContains(sql, runId, seq, MASK);
}

async function readShown(sql: Sql, runId: string, wanted: StoredOutput[]): Promise<Map<number, Json>> {
  const seqs = wanted.map(({ seq }) => seq);
  const rows = new Map((await selectOutputs(sql, runId, seqs)).map((row) => [row.seq, row]));
  const logs = await selectStdout(
    sql,
    runId,
    wanted.flatMap(({ seq, stdout }) => (stdout ? { ...stdout, seq } : [])),
  );
  const shown = new Map<number, Json>();
  for (const { seq, stdout } of wanted) {
    const row = rows.get(seq);
    if (!row) throw new AppError('not_found', `The run ${runId}, which held this output, has been deleted.`);
    if (stdout) shown.set(seq, READINGS[stdout.reading](logs.get(seq) ?? ''));
    else shown.set(seq, row.output ? parseJson(row.output) : (parseJson<Part>(row.data).output ?? null));
  }
  return shown;
}
