// Reads what the Prisma schema says of the database, in the words of Postgres's catalogue.
import { readdirSync, readFileSync } from 'node:fs';

const TYPES = {
  String: 'text',
  Int: 'int4',
  BigInt: 'int8',
  Float: 'float8',
  Boolean: 'bool',
  DateTime: 'timestamp',
  Json: 'jsonb',
  Bytes: 'bytea',
};
const NATIVE_TYPES = { SmallInt: 'int2', DoublePrecision: 'float8', Real: 'float4' };

const source = readdirSync('prisma/schema')
  .map((file) => readFileSync(`prisma/schema/${file}`, 'utf8'))
  .join('\n')
  .replaceAll(/^ *\/\/.*\n/gm, '');
const blocks = (keyword) =>
  [...source.matchAll(new RegExp(`^${keyword} (\\w+) \\{\\n(.*?)^\\}`, 'gms'))].map(([, name, body]) => ({
    name,
    body,
    mapped: /@@map\("(\w+)"\)/.exec(body)?.[1] ?? name,
  }));
const models = blocks('model');
const enums = blocks('enum');

function fieldsOf({ body }) {
  return [...body.matchAll(/^ +(\w+) +(\w+)(\?|\[\])?(.*)/gm)]
    .filter(([, , type]) => !models.some(({ name }) => name === type))
    .map(([, name, type, modifier, attributes]) => ({
      name,
      type,
      modifier,
      attributes,
      column: /@map\("(\w+)"\)/.exec(attributes)?.[1] ?? name,
    }));
}

function typeOf({ type, attributes }) {
  const native = /@db\.(\w+)/.exec(attributes)?.[1];
  if (native) return NATIVE_TYPES[native] ?? native.toLowerCase();
  return TYPES[type] ?? enums.find(({ name }) => name === type).mapped;
}

/** Prisma makes ids itself, so those are no default of the database's. */
function defaultOf({ attributes }) {
  const [, computed, plain] =
    /@default\((?:dbgenerated\("(.*?)"\)|(\w+\(\d?\)|[^)]*))\)/.exec(attributes) ?? [];
  const value = computed ?? plain;
  return value === undefined || value.startsWith('uuid(') ? undefined : value.replaceAll(/^"|"$/g, '');
}

export const describeColumn = ({ table, column, type, isOptional, byDefault }) =>
  `${table}.${column} ${type}${isOptional ? '?' : ''}${byDefault == null ? '' : ` = ${byDefault}`}`;

export const columnsInPrismaSchema = () =>
  models.flatMap((model) =>
    fieldsOf(model).map((field) =>
      describeColumn({
        table: model.mapped,
        column: field.column,
        type: `${field.modifier === '[]' ? '_' : ''}${typeOf(field)}`,
        isOptional: field.modifier === '?',
        byDefault: defaultOf(field),
      }),
    ),
  );

export const indexesInPrismaSchema = () =>
  models.flatMap((model) => {
    const fields = fieldsOf(model);
    const columnOf = (name) => fields.find((field) => field.name === /\w+/.exec(name)[0]).column;
    const describe = (kind, columns) => `${model.mapped} ${kind} (${columns.join(', ')})`;
    return [
      ...fields.flatMap(({ column, attributes }) =>
        [...attributes.matchAll(/@(id|unique)\b/g)].map(([, kind]) => describe(kind, [column])),
      ),
      ...[...model.body.matchAll(/@@(id|unique|index)\(\[(.*?)\]/g)].map(([, kind, names]) =>
        describe(kind, names.split(',').map(columnOf)),
      ),
    ];
  });
