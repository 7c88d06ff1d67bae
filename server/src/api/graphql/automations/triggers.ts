// The API's types for triggers, made from the schemas of their kinds.
import { z } from 'zod';
import { type Trigger, TRIGGER_KINDS, triggerInputOf } from '../../../automations/trigger.ts';
import { apiTypes, type TriggerKind } from '../../../automations/triggers/kind.ts';
import { builder } from '../../builder.ts';

/** Pothos takes a type's name in its place. It cannot check one that is made at run time, so all pass as this one. */
type Name = 'String';

const enums = new Set<string>();

function typeOf(schema: z.core.$ZodType): Name | [Name] {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return typeOf(schema.unwrap());
  if (schema instanceof z.ZodArray) return [typeOf(schema.element) as Name];
  const name = apiTypes.get(schema)?.name ?? (schema instanceof z.ZodNumber ? 'Int' : 'String');
  if (schema instanceof z.ZodEnum && !enums.has(name)) {
    enums.add(name);
    builder.enumType(name, { description: schema.description, values: schema.options.map(String) });
  }
  return name as Name;
}

function fieldsOf({ schema }: TriggerKind): [string, z.ZodType][] {
  return schema instanceof z.ZodObject ? Object.entries(schema.shape) : [];
}

function inputTypeOf(kind: TriggerKind): Name {
  const { name, schema } = kind;
  if (!(schema instanceof z.ZodObject)) return typeOf(schema) as Name;
  const typeName = `${name.charAt(0).toUpperCase()}${name.slice(1)}TriggerInput`;
  const fields = fieldsOf(kind).map(([field, schema]) => {
    const required = !schema.safeParse(undefined).success;
    return [field, { type: typeOf(schema) as Name, required, description: schema.description }] as const;
  });
  builder.inputType(typeName, {
    description: schema.description,
    fields: (t) => Object.fromEntries(fields.map(([field, options]) => [field, t.field(options)])),
  });
  return typeName as Name;
}

const inputTypes = TRIGGER_KINDS.map((kind) => ({ ...kind, type: inputTypeOf(kind) }));

export const TriggerInput = builder.inputType('TriggerInput', {
  description: 'When an automation fires. Give exactly one.',
  isOneOf: true,
  fields: (t) =>
    Object.fromEntries(
      inputTypes.map(({ name, type, schema }) => [name, t.field({ type, description: schema.description })]),
    ),
});

const TriggerKindEnum = builder.enumType('TriggerKind', {
  description: 'What fires an automation.',
  values: TRIGGER_KINDS.map(({ name }) => name.toUpperCase()),
});

// An `id` here would pass for the trigger's own, so a kind stores its input's under another name.
const settings = TRIGGER_KINDS.flatMap((kind) => [
  ...fieldsOf(kind),
  ...Object.entries(kind.alsoStores ?? {}),
])
  .filter(([name]) => name !== 'id')
  .map(([name, schema]) => ({ name, type: typeOf(schema) as Name }));

export const TriggerType = builder.objectRef<Trigger>('Trigger').implement({
  description: 'When an automation fires. `TriggerInput` explains the fields; those of other kinds are null.',
  fields: (t) => ({
    kind: t.expose('kind', { type: TriggerKindEnum }),
    input: t.field({
      type: 'JSON',
      description: 'The `TriggerInput` that makes it.',
      resolve: triggerInputOf,
    }),
    ...Object.fromEntries(
      settings.map(({ name, type }) => [
        name,
        t.field({
          type,
          nullable: true,
          resolve(trigger) {
            const value = Reflect.get(trigger, name) as string | undefined;
            // Times are stored as text.
            return (value && String(type) === 'DateTime' ? new Date(value) : value) as typeof value;
          },
        }),
      ]),
    ),
  }),
});
