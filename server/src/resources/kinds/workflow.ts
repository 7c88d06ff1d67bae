import { z } from 'zod';
import { filedWith } from '../../access/visible-rows.ts';
import { plainText } from '../../platform/diff.ts';
import { invalidWorkflow } from '../../library/validation/problems.ts';
import { blame, type Kind, type Saving } from '../kind.ts';
import { foldersWith } from '../../access/policy.ts';

/** It is kept as it was written, comments included. */
export interface WorkflowText {
  id: string;
  document: string;
  name?: string;
}

export const workflow: Kind<WorkflowText> = {
  name: 'workflow',
  path: 'workflows/{id}',
  schema: z.never(),
  blank: {},
  idOf: ({ id }) => id,
  summaryOf: ({ name = '' }) => name,
  textOf: ({ document }) => document,

  ids: async ({ store, actor }) =>
    (await store.prisma.workflow.findMany({ where: filedWith(actor, 'VIEW'), select: { id: true } })).map(
      ({ id }) => id,
    ),

  async read({ store, actor }, ids) {
    const rows = await store.query<
      Required<WorkflowText> & { etag: string; birth: string; folder: string | null }
    >(
      `SELECT workflow.id, name, folder, document, version_id AS etag,
         (SELECT id FROM workflow_version WHERE workflow_id = workflow.id AND version = 1) AS birth
       FROM workflow JOIN workflow_version ON workflow_version.id = version_id
       WHERE workflow.id = ANY($1::text[]) AND ($2::text[] IS NULL OR folder = ANY($2))`,
      [ids, foldersWith(actor, 'VIEW')],
    );
    return rows.map(({ name, document, ...row }) => ({ ...row, value: { id: row.id, name, document } }));
  },

  /** As one change, so that their order does not matter, and a subgraph's inputs can change with its parents. */
  async save({ library, store, actor }, changes) {
    const validations = await library.validateAll(
      store,
      actor,
      changes.map(({ value }) => value.document),
    );
    const differing = validations.filter(({ id, document, text, problems, refusal }, index) => {
      const change = changes[index] as Saving<WorkflowText>;
      const error = problems.length > 0 ? (refusal ?? invalidWorkflow(id, problems)) : undefined;
      change.problems.push(...problems.map((problem) => ({ ...problem, refusal: error })));
      change.document = document;
      // A grantee's save adds a line, so only now is it known whether anything differs.
      return document && plainText(text) !== plainText(change.before?.value.document ?? '');
    });
    if (differing.length === 0) return;
    await library
      .saveValidated(store, actor, differing)
      .catch((error: unknown) => blame(changes[0] as Saving, error));
  },

  remove: ({ library, store, actor }, { id }) => library.deleteWorkflow(store, actor, id),
};
