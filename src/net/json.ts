/** What is not JSON counts as empty. It is a proxy's page, which may repeat an address with its token. */
export function jsonOrEmpty<Reply>(body: string): Partial<Reply> {
  try {
    return JSON.parse(body) ?? {};
  } catch {
    return {};
  }
}
