// The second half of a migration, which SQL cannot do. Release 0.2.0 read `1.10` in a document as 1.1, and stored that in
// the version's graph. The migration marks the versions that may be affected, and this reads their numbers again.
import type { Store } from '../platform/database.ts';
import { isJsonObject, type Json, Numeral, parseJson } from '../platform/json.ts';
import { valueAt } from '../platform/parse.ts';
import { readSourceAside } from './validation/source-thread.ts';
import { readStructure, type Shapes } from './validation/structure.ts';

export async function restoreRoundedNumbers({ prisma }: Store, shapes: Shapes): Promise<void> {
  for (const { id } of await prisma.workflowVersion.findMany({
    where: { mayBeRounded: true },
    select: { id: true },
  })) {
    const version = await prisma.workflowVersion.findUnique({ where: { id } });
    if (!version) continue;
    const written = await readSourceAside(version.document);
    const restored = withNumbersFrom(written.value, parseJson(version.graph));
    // Reading it as a document turns `retries: 2.0` back into a plain number.
    const { nodes, findings } = readStructure(restored, shapes);
    const graph =
      findings.length > 0
        ? version.graph
        : JSON.stringify({ ...(restored as object), nodes: nodes.map(({ id, body }) => ({ id, ...body })) });
    await prisma.workflowVersion.updateMany({ where: { id }, data: { graph, mayBeRounded: false } });
  }
}

/** Only what was stored as a number changes. A long integer that was stored as text is still sent as text. */
function withNumbersFrom(written: unknown, stored: Json): Json {
  const inner = (value: Json, key: string | number) => withNumbersFrom(valueAt(written, [key]), value);
  if (Array.isArray(stored)) return stored.map(inner);
  if (isJsonObject(stored))
    return Object.fromEntries(Object.entries(stored).map(([key, value]) => [key, inner(value, key)]));
  const isRespelt = written instanceof Numeral || typeof written === 'string';
  return typeof stored === 'number' && isRespelt ? written : stored;
}
