// A run's result: its sinks' outputs, as one value and as text. Plain outputs are copied into the run's row. If any is
// stored, the row holds only `sinks`, and the result is put together when it is read.

import type { Sql } from '../platform/database.ts';
import { asText, type Json, parseJson } from '../platform/json.ts';
import { droppedOutputNote } from './dropped-output.ts';
import type { NodeState } from './ledger/events.ts';
import type { Release } from './ledger/ledger.ts';
import { bytesOf, mayNotify, partOf, readOutput, readOutputs } from './ledger/outputs.ts';

type Sink = Pick<NodeState, 'output' | 'stored' | 'outputDropped'>;

export interface RunResult {
  output: Json;
  /** Null until the run has succeeded. */
  response: string | null;
}

/** A result whose size is known, and whose long outputs have not been fetched. */
export interface ResultRef {
  bytes: number;
  /** The sinks' outputs pass MAX_RESULT_BYTES together, so they can only be read one by one. */
  isTooLarge?: true;
  read: () => Promise<RunResult>;
}

const MAX_RESULT_BYTES = 8 * 1024 * 1024;
/** Version 0.2 copied results of any size into the row. */
const MAX_UNASKED_BYTES = 16 * 1024;
const TOO_LARGE: RunResult = {
  output: null,
  response: '[The outputs pass 8 MB together. Open each node to read its own.]',
};

export function storedResultOf(states: NodeState[]): Pick<Release, 'output' | 'response' | 'sinks'> {
  const sinks = states.map((state): Sink => ({ ...partOf(state), outputDropped: state.outputDropped }));
  if (sinks.some(({ stored }) => stored)) return { sinks: JSON.stringify(sinks) };
  const { output, response } = resultOf(sinks);
  return { output: JSON.stringify(output), response: response ?? undefined };
}

function resultOf(sinks: Sink[]): RunResult {
  const outputs = sinks.map(({ output = null }) => output);
  const response = sinks
    .filter(({ output, outputDropped }) => outputDropped || output != null)
    .map(({ output, outputDropped }) =>
      outputDropped ? `[${droppedOutputNote(outputDropped)}]` : asText(output),
    )
    .join('\n\n');
  return { output: outputs.length > 1 ? outputs : (outputs[0] ?? null), response };
}

interface ResultRow {
  output: string | null;
  response: string | null;
}

/** By run id, for those that exist. */
export async function findResults(sql: Sql, runIds: string[]): Promise<Map<string, ResultRef>> {
  const rows = await sql.query<ResultRow & { id: string; bytes: number; sinks: string | null }>(
    `SELECT id, sinks, bytes, CASE WHEN bytes <= ${MAX_UNASKED_BYTES} THEN output END AS output,
       CASE WHEN bytes <= ${MAX_UNASKED_BYTES} THEN response END AS response
     FROM run, coalesce(octet_length(output), 0) AS bytes WHERE id = ANY($1::text[])`,
    [runIds],
  );
  const inRow = (row: ResultRow | undefined): RunResult => ({
    output: parseJson(row?.output ?? 'null'),
    response: row?.response ?? null,
  });

  return new Map(
    rows.map((row): [string, ResultRef] => {
      const sinks = row.sinks === null ? undefined : parseJson<Sink[]>(row.sinks);
      const bytes = sinks ? bytesOf({ parts: sinks }) : row.bytes;
      if (bytes > MAX_RESULT_BYTES)
        return [row.id, { bytes: 0, isTooLarge: true, read: async () => TOO_LARGE }];
      async function read(): Promise<RunResult> {
        if (sinks) {
          const outputs = await readOutputs(sql, sinks);
          return resultOf(sinks.map((sink, index) => ({ ...sink, output: outputs[index] })));
        }
        if (bytes <= MAX_UNASKED_BYTES) return inRow(row);
        const [long] = await sql.query<ResultRow>('SELECT output, response FROM run WHERE id = $1', [row.id]);
        return inRow(long);
      }
      return [row.id, { bytes, read }];
    }),
  );
}

/** One at a time, the outputs in a run's `sinks` that may ask for a notice. */
export async function* sinksThatMayNotify(sql: Sql, sinks: string): AsyncGenerator<Json> {
  for (const sink of parseJson<Sink[]>(sinks)) {
    if (sink.stored ? sink.stored.mayNotify : mayNotify(JSON.stringify(sink)))
      yield await readOutput(sql, sink);
  }
}
