const TOKEN = 'shakedown-token';
const PATIENCE_MS = 5000;

export class TokenError extends Error {}

/** Kept for this tab alone, so that a reload does not ask again. */
export function setToken(token: string): void {
  sessionStorage.setItem(TOKEN, token);
}

export function hasToken(): boolean {
  return sessionStorage.getItem(TOKEN) !== null;
}

/** Takes `#token=…` out of the address, where it would be bookmarked and seen. */
export function takeTokenFromAddress(): void {
  // A base64 token has plus signs, which are no spaces here.
  const token = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token');
  if (token === null) return;
  setToken(token);
  history.replaceState(null, '', location.pathname + location.search);
}

/** Routes are relative, so that the page works under a proxy's prefix. */
export async function request(route: string): Promise<Response> {
  const headers = new Headers();
  try {
    if (hasToken()) headers.set('Authorization', `Bearer ${sessionStorage.getItem(TOKEN)}`);
  } catch {
    throw new TokenError('no header can hold this token');
  }
  const response = await fetch(`live/${route}`, { headers, signal: AbortSignal.timeout(PATIENCE_MS) }).catch(
    () => Promise.reject(new Error('there is no answer')),
  );
  if (response.ok) return response;
  if (response.status === 401) throw new TokenError('the monitor needs its token');
  const { message } = (await response.json().catch(() => ({}))) as { message?: string };
  throw new Error(message ?? `the answer has status ${response.status}`);
}
