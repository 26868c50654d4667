import { getProxyForUrl } from 'proxy-from-env';
import type { Dispatcher } from 'undici';
import { getOrAdd } from './collections.js';

/** A local model server is out of any proxy's reach, and few users think of listing it in NO_PROXY. */
const LOCAL_SERVER = /^http:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/;

const nodeFetch = fetch;

/**
 * A `fetch` that honours HTTPS_PROXY, HTTP_PROXY and NO_PROXY, which Node's own ignores. It gives up on a server that
 * is silent for `idleSeconds`, before its headers or within its body.
 */
export function createFetch(idleSeconds = 300): typeof fetch {
  const idleMs = Math.ceil(idleSeconds * 1000);
  const timeouts = { headersTimeout: idleMs, bodyTimeout: idleMs };
  const byProxy = new Map<string, Dispatcher>();
  return async (input, init) => {
    // Loading it takes a tenth of a second, which a server that makes no request should not pay.
    const { Agent, ProxyAgent } = await import('undici');
    const url = input instanceof Request ? input.url : String(input);
    const uri = LOCAL_SERVER.test(url) ? '' : getProxyForUrl(url);
    const dispatcher = getOrAdd(byProxy, uri, () => (uri ? new ProxyAgent({ uri, ...timeouts }) : new Agent(timeouts)));
    // Node's types describe the copy of undici that it bundles.
    return nodeFetch(input, { ...init, dispatcher: dispatcher as unknown as RequestInit['dispatcher'] });
  };
}
