import { type CronImport, importCrontab } from '../../../resources/crontab.ts';
import { builder } from '../../builder.ts';

const JobType = builder.objectRef<CronImport['jobs'][number]>('CronJob').implement({
  description: 'A line of a crontab, which becomes a workflow and a paused automation with this id.',
  fields: (t) => ({
    line: t.exposeInt('line'),
    id: t.exposeID('id'),
    title: t.exposeString('title'),
    cadence: t.exposeString('cadence'),
  }),
});

const NoteType = builder.objectRef<CronImport['notes'][number]>('CronNote').implement({
  description: 'What could not be carried over from a line, or wants a look.',
  fields: (t) => ({
    line: t.exposeInt('line'),
    message: t.exposeString('message'),
    skipped: t.exposeBoolean('skipped', { description: 'The line has no job.' }),
  }),
});

const FileType = builder.objectRef<CronImport['files'][number]>('TextFile').implement({
  description: 'A file for `applyFiles`.',
  fields: (t) => ({ path: t.exposeString('path'), text: t.exposeString('text') }),
});

const CronImportType = builder.objectRef<CronImport>('CronImport').implement({
  description: 'A crontab as files.',
  fields: (t) => ({
    jobs: t.expose('jobs', { type: [JobType] }),
    notes: t.expose('notes', { type: [NoteType] }),
    files: t.expose('files', { type: [FileType] }),
  }),
});

builder.queryField('convertCrontab', (t) =>
  t.field({
    type: CronImportType,
    description: 'Turns a crontab into files. It saves nothing.',
    authScopes: { may: 'enter' },
    args: {
      text: t.arg.string({ required: true }),
      server: t.arg.string({ required: true }),
      timeZone: t.arg.string({ required: true, description: "The server's own." }),
      system: t.arg.boolean({ description: 'It has a user column, as /etc/crontab has.' }),
      folder: t.arg.string(),
    },
    resolve: (_root, args) => importCrontab(args),
  }),
);

builder.mutationField('readCrontab', (t) =>
  t.string({
    description:
      "What `crontab -l` prints for the account of the server's credential. It changes nothing there.",
    authScopes: { may: 'connect' },
    args: { server: t.arg.string({ required: true }) },
    resolve: (_root, { server }, { services, actor }) => services.ssh.readCrontab(actor, server),
  }),
);
