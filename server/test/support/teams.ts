import { randomUUID } from 'node:crypto';

/** Sends fields as a mutation, with a `commandId` where it says `$c`. */
export function mutate(api, text, variables = {}) {
  const types = { document: 'String!', inputs: 'JSON' };
  const declared = Object.keys(variables)
    .map((name) => `$${name}: ${types[name]}`)
    .join(', ');
  return api.graphql(
    `mutation ${declared && `(${declared})`} { ${text.replace('$c', `commandId: "${randomUUID()}"`)} }`,
    variables,
  );
}

/** `rights` is such as `{ helpdesk: 'RUN', web: 'USE' }`. Gives the grants' ids. */
export async function grant(api, holder, rights) {
  const ids = [];
  for (const [name, access] of Object.entries(rights)) {
    const input = {
      ...(typeof holder === 'string' ? { group: holder } : { personId: holder.actor.id }),
      [access === 'USE' ? 'vault' : 'folder']: name,
      access,
    };
    if (access !== 'USE') await mutate(api, `createFolder(path: "${name}") { path }`);
    ids.push(
      (await api.graphql('mutation ($input: GrantInput!) { saveGrant(input: $input) { id } }', { input }))
        .saveGrant.id,
    );
  }
  return ids;
}

export async function memberWith(app, rights, role = 'MEMBER') {
  const person = await app.as(role);
  return { ...person, grantIds: await grant(app, person, rights) };
}

export function saveGroup(api, name, people) {
  const input = { name, members: people.map(({ email }) => email) };
  return api.graphql('mutation ($input: GroupInput!) { saveGroup(input: $input) { name } }', { input });
}

/** A server that nothing listens on, with a credential and a secret, all named after their vault. */
export async function addVault(api, vault) {
  await mutate(
    api,
    `saveCredential(input: { vault: "${vault}", name: "${vault}-login", username: "u", password: "a password" }) { id }
    saveServer(input: { vault: "${vault}", name: "${vault}-host", host: "127.0.0.1", port: 1, hostKey: "SHA256:${'A'.repeat(43)}", tags: ["all", "${vault}-tag"], credential: "${vault}-login" }) { id }
    saveSecret(input: { vault: "${vault}", name: "${vault}-secret", value: "a long secret value" }) { id }
    saveVariable(input: { vault: "${vault}", name: "${vault}-variable", value: 1 }) { id }`,
  );
}

export const outcomeOf = (promise) =>
  promise.then(
    () => 'ok',
    ({ code, message }) => code ?? message,
  );

/** Calls a tool of the MCP server, and gives its result. */
export async function callTool({ url, token }, name, args = {}) {
  const response = await fetch(`${url}/mcp`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: name ? 'tools/call' : 'tools/list',
      params: name ? { name, arguments: args } : {},
    }),
  });
  const { result } = await response.json();
  return name ? JSON.parse(result.content[0].text) : result.tools;
}
