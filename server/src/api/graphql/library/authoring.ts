import { type Example, readExamples } from '../../../library/examples.ts';
import type { NodeKindDescription } from '../../../library/json-schema.ts';
import type { Problem } from '../../../library/validation/problems.ts';
import type { Validation } from '../../../library/validation/validate.ts';
import { builder } from '../../builder.ts';
import { secretFlowsIn, type SecretFlow } from '../../../library/secret-flows.ts';

export const ProblemType = builder.objectRef<Problem>('WorkflowProblem').implement({
  description: 'One thing that is wrong with a workflow document.',
  fields: (t) => ({
    node: t.exposeID('node', { nullable: true, description: 'For an edge, the node that it leaves.' }),
    field: t.exposeString('field', {
      nullable: true,
      description: 'Inside the node, such as `branches[0].when`, or from the top, such as `edges[2].to`.',
    }),
    line: t.exposeInt('line', { nullable: true, description: 'From 1.' }),
    column: t.exposeInt('column', { nullable: true, description: 'From 1.' }),
    message: t.exposeString('message'),
  }),
});

const SecretFlowType = builder.objectRef<SecretFlow>('SecretFlow').implement({
  description: 'One place that a workflow sends a password or secret to.',
  fields: (t) => ({
    nodeId: t.exposeID('nodeId'),
    reference: t.exposeString('reference', { description: 'Such as `secrets.db` or `inputs.token`.' }),
    destination: t.exposeString('destination', { description: 'Such as "$TOKEN on servers tagged web".' }),
  }),
});

export const ValidationType = builder.objectRef<Validation>('WorkflowValidation').implement({
  description: 'Whether a document could be saved.',
  fields: (t) => ({
    valid: t.boolean({ resolve: ({ problems }) => problems.length === 0 }),
    problems: t.expose('problems', { type: [ProblemType], description: 'In order of line.' }),
    secretFlows: t.field({
      type: [SecretFlowType],
      description: 'Of the nodes that could be read.',
      resolve: ({ nodes }, _args, { services }) => secretFlowsIn(services.library, nodes),
    }),
  }),
});

const NodeKindType = builder.objectRef<NodeKindDescription>('NodeKind').implement({
  description: 'A kind of node, with what a form for it needs.',
  fields: (t) => ({
    kind: t.exposeString('kind'),
    description: t.exposeString('description'),
    schema: t.expose('schema', {
      type: 'JSON',
      description:
        'The JSON Schema of such a node, without `id`. A field may have `picker`, `template`, `condition`, `multiline` or `code`.',
    }),
  }),
});

const ExampleType = builder.objectRef<Example>('Example');
ExampleType.implement({
  description: 'A workflow to start from.',
  fields: (t) => ({
    id: t.exposeID('id'),
    name: t.exposeString('name'),
    description: t.exposeString('description'),
    document: t.exposeString('document', { description: 'YAML.' }),
    needs: t.expose('needs', {
      type: [ExampleType],
      description: 'Its subgraphs, which must be saved before it.',
    }),
  }),
});

builder.queryFields((t) => ({
  validateWorkflow: t.field({
    type: ValidationType,
    description: 'Every problem that would stop this YAML or JSON text from being saved.',
    authScopes: { may: 'enter' },
    args: { document: t.arg.string({ required: true }) },
    resolve: (_root, { document }, { services, actor }) => services.library.validate(actor, document),
  }),
  nodeKinds: t.field({
    type: [NodeKindType],
    description: 'The kinds of node that a workflow can have.',
    authScopes: { may: 'enter' },
    resolve: (_root, _args, { services }) => services.library.nodeKinds(),
  }),
  workflowSchema: t.field({
    type: 'JSON',
    description: 'The JSON Schema of a workflow document. It is also at /workflow.schema.json.',
    authScopes: { may: 'enter' },
    resolve: (_root, _args, { services }) => services.library.jsonSchema(),
  }),
  examples: t.field({
    type: [ExampleType],
    description: 'The examples that ship with Watchbill.',
    authScopes: { may: 'enter' },
    resolve: readExamples,
  }),
}));
