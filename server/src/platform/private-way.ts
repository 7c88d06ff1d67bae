/** Whether nobody on the way to this address can read or change what is sent, by the browsers' rule for a secure context. */
export function isPrivateWay({ protocol, hostname }: URL): boolean {
  return protocol === 'https:' || /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/.test(hostname);
}
