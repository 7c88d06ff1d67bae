import { builder } from '../builder.ts';
import { isNewsTo } from '../../access/hints.ts';
import { refreshed } from '../context.ts';

builder.subscriptionField('changed', (t) =>
  t.stringList({
    description:
      'Fires at once, then whenever something under one of these topics may have changed, with those topics. ' +
      'It carries no data: read it again.',
    authScopes: { may: 'enter' },
    args: {
      topics: t.arg.stringList({ required: true, description: 'Such as `runs`, `workflows` or `vault`.' }),
    },
    subscribe: (_root, { topics }, context) => {
      const { feed, db } = context.services;
      return feed.changes(topics, async (topic, ids) =>
        isNewsTo(db, (await refreshed(context)).actor, topic, ids),
      );
    },
    resolve: (topics) => topics,
  }),
);
