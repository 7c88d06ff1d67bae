/** How to call the provider at an address that someone pasted. */
export interface ProviderAddress {
  /** What the client adds its paths to. It keeps the query, such as Azure's `api-version`. */
  baseUrl: string;
  /** The address names the Responses API. */
  wantsResponses: boolean;
  isAzure: boolean;
}

/** People often paste the whole endpoint, to which the client would add the same path again. */
export function withoutCompletionsPath(address: string): string {
  return withoutPath(address, /(\/chat\/completions)?\/*$/);
}

export function providerAddress(saved: string): ProviderAddress {
  const address = withoutCompletionsPath(saved);
  const { hostname, pathname, searchParams } = new URL(address);
  return {
    baseUrl: withoutPath(address, /\/responses$/),
    wantsResponses: pathname.endsWith('/responses'),
    isAzure: searchParams.has('api-version') || hostname.endsWith('.azure.com'),
  };
}

function withoutPath(address: string, ending: RegExp): string {
  const { origin, pathname, search } = new URL(address);
  return origin + pathname.replace(ending, '') + search;
}
