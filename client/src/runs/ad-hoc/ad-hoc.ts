import type { Fields } from '../../graph/data.ts';
import { query } from '../../graphql/client.ts';
import { graphql, type ResultOf } from '../../graphql/graphql.ts';
import { idFromName } from '../../ui/ids.ts';

const AdHocQuery = graphql(`
  query AdHocOfRun($id: ID!) {
    run(id: $id) {
      name
      adHoc {
        run
        language
        tag
        servers
        sudo
        concurrency
        timeout
      }
    }
  }
`);

type Reply = NonNullable<ResultOf<typeof AdHocQuery>['run']>;
export type AdHoc = NonNullable<Reply['adHoc']> & { name: string };

export async function readAdHoc(id: string): Promise<AdHoc | undefined> {
  const { run } = await query(AdHocQuery, { id });
  return run?.adHoc ? { ...run.adHoc, name: run.name } : undefined;
}

/** A workflow that does the same. It follows the tag, where the run had fixed its servers. */
export function workflowOf({ name, run, language, tag, servers, sudo, concurrency, timeout }: AdHoc): Fields {
  const node = {
    id: 'command',
    kind: 'script',
    ...(tag ? { tag } : { servers }),
    concurrency,
    maxFailures: '100%',
    ...(sudo && { sudo }),
    ...(timeout && { timeout }),
    ...(language && { language }),
    run,
  };
  return { id: idFromName(name, 'workflow'), name, nodes: [node] };
}
