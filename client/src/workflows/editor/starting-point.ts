import { withFolder } from '../../../../server/src/library/with-folder.ts';
import { withPlainLineEnds } from '../../code/files.ts';
import { textOf } from '../../graph/data.ts';
import { findChoices } from '../../choosing/choices.ts';
import { query } from '../../graphql/client.ts';
import { graphql, type ResultOf } from '../../graphql/graphql.ts';
import { readAdHoc, workflowOf } from '../../runs/ad-hoc/ad-hoc.ts';
import { readSource, rewrite } from '../model/source.ts';
import type { Origin } from '../origin.ts';
import { WorkflowQuery } from '../workflow-query.ts';
import type { WorkflowContent } from './editor.ts';

const Examples = graphql(`
  query ExampleDocuments {
    examples {
      id
      document
      needs {
        id
        name
        document
      }
    }
  }
`);

const BLANK = 'id: untitled\nname: Untitled\nnodes: []\n';

type Example = ResultOf<typeof Examples>['examples'][number];

/** One of the examples, or a workflow that one of them needs. */
export async function findExample(id: string): Promise<Example | undefined> {
  const { examples } = await query(Examples, {});
  const needed = examples.flatMap(({ needs }) => needs.map((need) => ({ ...need, needs: [] })));
  return [...examples, ...needed].find((example) => example.id === id);
}

/** The text that a new workflow starts as, under an id that no other has. Null when its origin does not exist. */
export async function startingPoint({ example, copy, run, folder }: Origin): Promise<WorkflowContent | null> {
  let text: string | undefined = BLANK;
  if (example) text = (await findExample(example))?.document;
  if (copy) text = (await query(WorkflowQuery, { id: copy })).workflow?.document;
  if (run) {
    const adHoc = await readAdHoc(run);
    text = adHoc && rewrite(readSource(BLANK), workflowOf(adHoc)).text;
  }
  if (text === undefined) return null;

  const source = readSource(withPlainLineEnds(text));
  const wanted = textOf(source.data?.id);
  const taken = new Set((await findChoices('workflow', wanted)).map(({ value }) => value));
  let number = 1;
  while (taken.has(number === 1 ? wanted : `${wanted}-${number}`)) number++;
  const renamed = number > 1 && { id: `${wanted}-${number}`, name: `${textOf(source.data?.name)} ${number}` };
  const named = rewrite(source, { ...source.data, ...renamed }).text;
  return { document: folder ? withFolder(named, folder) : named };
}
