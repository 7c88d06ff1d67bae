import { findAll } from '../../choosing/choices.ts';
import { query } from '../../graphql/client.ts';
import { graphql } from '../../graphql/graphql.ts';
import { createLiveRead, type LiveQuery } from '../../graphql/live-query.ts';

const ChoicesQuery = graphql(`
  query LaunchChoices {
    channels {
      id
    }
    folders {
      path
    }
  }
`);

async function readChoices() {
  const [agents, skills, others] = await Promise.all([
    findAll('agent'),
    findAll('skill'),
    query(ChoicesQuery, {}),
  ]);
  return { agents, skills, ...others };
}

export type Choices = Awaited<ReturnType<typeof readChoices>>;

/** What the form's pickers offer. */
export function createChoices(): LiveQuery<Choices> {
  return createLiveRead(readChoices, { topics: ['agents', 'folders', 'settings'] });
}

export function optionsOf(things: { id: string; name: string }[]): { value: string; label: string }[] {
  return things.map(({ id, name }) => ({ value: id, label: name }));
}
