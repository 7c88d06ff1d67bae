/** A test saves this, so that the model is never taught a document that would be refused. */
export const EXAMPLE_WORKFLOW: string = `id: disk-watch
name: Disk watch
description: Warns when the root disk fills, and cleans up after approval.
nodes:
  - { id: threshold, kind: input, type: number, default: 90 }
  - { id: token, kind: input, type: password, label: Cleanup token }
  - id: usage
    kind: script
    server: web-1
    repeatable: true
    run: |
      df -P / | awk 'NR == 2 { print $5 + 0 }'
  - id: check
    kind: conditional
    branches:
      - { label: full, when: nodes.usage.output > inputs.threshold }
    default: fine
  - { id: ask, kind: interrupt, approval: true, message: "web-1 is {{ nodes.usage.output }}% full. Clean up?" }
  - id: clean
    kind: script
    server: web-1
    env: { TOKEN: "{{ inputs.token }}", USED: "{{ nodes.usage.output }}" }
    run: |
      echo "cleaning at $USED%"
      cleanup-tool --token-from-env TOKEN
  - { id: tell, kind: tool, tool: notify, args: { title: "Cleaned up web-1" } }
edges:
  - { from: usage, to: check }
  - { from: check, to: ask, label: full }
  - { from: ask, to: clean }
  - { from: clean, to: tell }
`;

export const WORKFLOW_GUIDE: string = `# Workflow documents
A workflow is one YAML document: \`id\` (lower-case letters, digits and dashes), \`name\`, optional \`description\` and \`folder\`, then \`nodes\` and \`edges\`. It is a directed acyclic graph. Unknown keys are errors. Every node has an \`id\` (letters, digits and _) and a \`kind\`:

- input: \`type\` (text, number, boolean, json, password or server), \`label\`, \`description\`, \`default\`. Confine what others may enter with \`options\` (a list), \`pattern\` (text; RE2, whole value), \`min\` and \`max\` (number). A server input needs \`withinTag\`. Inputs need no edges. A password's default can only be "{{ secrets.<name> }}".
- script: runs over SSH. Either \`script\` (a library id) or inline \`run\` with \`language\` (bash by default; sh, python, node, pwsh). Either \`server\`, or \`tag\` with \`concurrency\` and \`maxFailures\`. Optional: \`credential\`, \`env\`, \`stdin\`, \`sudo\`, \`parse\` (json or lines), \`expectDisconnect\` for reboots. A templated \`server\` needs \`withinTag\`. Its output is stdout; with \`tag\`, an object keyed by server. Shells stop at the first error.
- agent: \`agent\` (\`default\` always exists), \`prompt\`, optional \`outputSchema\` (JSON Schema).
- tool: \`tool\` and \`args\`, from the list below. No model is called.
- conditional: ordered \`branches\` of {label, when}, optional \`default\` label. Only edges with the chosen \`label\` activate.
- map: \`items\` (a list or a template) or \`tag\`; \`body\` (an agent, tool, script or subgraph node without an id); \`concurrency\`; \`maxFailures\`. The body sees \`item\` and \`index\`.
- subgraph: \`workflow\` (an id) and \`inputs\`.
- interrupt: waits for a person. \`message\`, optional \`payload\`, \`approval: true\` for Approve or Reject.

Any node may set \`name\`, \`timeout\` and \`retryDelay\` (such as 30s, 5m, 2h), \`retries\`, \`repeatable: true\` (safe to run twice), \`onError: continue\`, \`always: true\` (cleanup that also runs after a failure) or \`undoes: <node>\`.
An edge is {from, to} with a \`label\` after a conditional. Nodes without a path between them run at the same time.

Text fields are Liquid templates; quote them in YAML. \`when\` is a bare Liquid expression with no braces; bracket mixed and/or. In scope: inputs.<id>, nodes.<id>.output (also .status, .error, .exitCode) of ancestors only, trigger.input, trigger.prompt, trigger.payload, trigger.event, trigger.headers and previous.output. A status is lower case. Arithmetic fails on nil or on text that is no number, so give a default first; the filter parse_json reads JSON text.
A script's source is never a template: pass values through \`env\` and read them as variables, or through \`stdin\` when one may pass 128 KB. A password or secret is written bare, as "{{ inputs.x }}" or "{{ secrets.x }}" with no filter, and only in a script's \`env\` or \`stdin\`, a subgraph's password input, or the headers or body of an http_request with a literal host.
To fetch a value from a secret store, set \`secret: true\` on the script or tool node: its whole output is then masked, and its stdout is not logged. Scripts, conditions and an http_request with a literal host get the true value of any output; people and models see ***** for a secret in it, and any other field fails with secret_in_data. Never write ***** into a workflow.
Schedules are not part of a workflow: use create_automation.

Example (\`web-1\` stands for a real server's name):
\`\`\`yaml
${EXAMPLE_WORKFLOW}\`\`\``;
