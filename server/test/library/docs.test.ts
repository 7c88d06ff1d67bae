import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { nodeOptions } from '../../src/library/document.ts';
import { startTestApp } from '../support/test-app.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

// When a schema changes, `vitest run server/test/library/docs --update` rewrites the two generated files.

const pathOf = (name) => fileURLToPath(new URL(`../../../${name}`, import.meta.url));
const read = (name) => readFileSync(pathOf(name), 'utf8');
const filesIn = (folder, extension) =>
  readdirSync(pathOf(folder))
    .filter((name) => name.endsWith(extension))
    .map((name) => `${folder}/${name}`);
const pages = ['.', 'docs', 'docs/guides'].flatMap((folder) => filesIn(folder, '.md'));
const isWorkflow = (text) => /^id:/m.test(text) && /^nodes:/m.test(text);
const examples = filesIn('examples', '.yaml').map(read).filter(isWorkflow);

let app, schema;
beforeAll(async () => {
  app = await startTestApp({ worker: false });
  schema = await (await fetch(`${app.url}/workflow.schema.json`)).json();
});
afterAll(() => app.close());

function typeOf(field) {
  if (field.enum) return field.enum.map((value) => `\`${value}\``).join(', ');
  if (field.format === 'duration-text') return 'duration';
  if (field.oneOf) return 'node';
  if (field.anyOf) return field.anyOf.map(typeOf).join(' or ');
  return (
    { string: 'text', array: 'list', object: 'map', integer: 'whole number' }[field.type] ??
    field.type ??
    'any'
  );
}

function tableOf({ properties, required = [] }, names) {
  const rows = names.map((name) => {
    const field = properties[name];
    const hasDefault = field.default !== undefined && typeof field.default !== 'object';
    const fallback = required.includes(name) ? 'required' : hasDefault ? `\`${field.default}\`` : '';
    return `| \`${name}\`${field.template ? ' †' : ''} | ${typeOf(field)} | ${fallback} | ${field.description} |`;
  });
  return ['| Field | Type | Default | Meaning |', '| --- | --- | --- | --- |', ...rows].join('\n');
}

test('workflow.schema.json is the schema that the server gives', async () => {
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(pathOf('workflow.schema.json'));
});

test('the schema accepts the examples, and refuses a misspelt key', () => {
  const accepts = new Ajv2020({ strict: false, validateFormats: false }).compile(schema);
  for (const text of examples) expect(accepts(parse(text))).toBe(true);
  expect(accepts(parse(examples[0].replace('kind: script', 'kind: script\n    sevrer: x')))).toBe(false);
});

test('the reference tables match the schemas', async () => {
  const { nodeKinds, examples: offered } = await app.graphql(`{
    nodeKinds { kind description schema } examples { id description needs { id description } }
  }`);
  const ownFields = ({ properties }) =>
    Object.keys(properties).filter((name) => name !== 'kind' && !(name in nodeOptions));
  const sections = {
    document: tableOf(schema, Object.keys(schema.properties)),
    options: tableOf(nodeKinds[0].schema, Object.keys(nodeOptions)),
    kinds: nodeKinds
      .map(
        ({ kind, description, schema }) =>
          `### ${kind}\n\n${description}\n\n${tableOf(schema, ownFields(schema))}`,
      )
      .join('\n\n'),
    examples: [
      '| File | Does |',
      '| --- | --- |',
      ...offered
        .flatMap((example) => [...example.needs, example])
        .map(({ id, description }) => `| [${id}.yaml](../examples/${id}.yaml) | ${description} |`),
    ].join('\n'),
  };
  const fresh = read('docs/workflows.md').replaceAll(
    /<!-- generated: (\w+) -->[^]*?<!-- end -->/g,
    (_old, name) => `<!-- generated: ${name} -->\n${sections[name]}\n<!-- end -->`,
  );
  await expect(fresh).toMatchFileSnapshot(pathOf('docs/workflows.md'));
});

test('every workflow in the manual is valid, given the things that it names', async () => {
  const documents = pages.flatMap((page) =>
    [...read(page).matchAll(/^```yaml\n([^]*?)^```/gm)]
      .map(([, text]) => ({ page, text }))
      .filter(({ text }) => isWorkflow(text)),
  );
  expect(documents.length).toBeGreaterThan(1);
  for (const { page, text } of documents) {
    const others = [...examples, ...documents.map((each) => each.text)].filter(
      (other) => parse(other).id !== parse(text).id,
    );
    const { problems } = await app.library.validate(SYSTEM_ACTOR, text, { unsavedWorkflows: others });
    const faults = problems.filter(
      ({ message }) => !/^There is no (server|credential|secret|script|agent) /.test(message),
    );
    expect({ page, faults }).toEqual({ page, faults: [] });
  }
});

test('every link in the manual leads somewhere', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replaceAll(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(pathOf(target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page}${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
