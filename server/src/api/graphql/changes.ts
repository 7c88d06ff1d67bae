import { builder } from '../builder.ts';

builder.subscriptionField('changed', (t) =>
  t.stringList({
    description:
      'Fires at once, then whenever something under one of these topics may have changed, with those topics. ' +
      'It carries no data: read it again.',
    authScopes: { may: 'observe' },
    args: {
      topics: t.arg.stringList({ required: true, description: 'Such as `runs`, `workflows` or `vault`.' }),
    },
    subscribe: (_root, { topics }, { services }) => services.feed.changes(topics),
    resolve: (topics) => topics,
  }),
);
