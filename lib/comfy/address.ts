import { InputError } from "../base/errors.ts";

/** Where a server is and how to get in. Only `url` may be shown. */
export interface Address {
  /** Origin and path prefix, without credentials or a final slash. */
  readonly url: string;
  /** The address's query, where some hosts put a token. It goes with every request. */
  readonly query: URLSearchParams;
  readonly authorization?: string;
  /** Set if this is SwarmUI's door to a back end. */
  readonly swarm?: { readonly token?: string; readonly backend?: number };
  /** What must be struck from any text that we pass on. */
  readonly secrets: readonly string[];
}

/**
 * The addresses in a list that commas or spaces separate. A password or a query may hold a comma
 * too, so before an `@` or after a `?` only `http://` or `https://` begins a new address.
 */
export function splitAddresses(list: string): string[] {
  return list.replace(/^[\s,]+|[\s,]+$/g, "").split(/[\s,]+(?=https?:\/\/)/i)
    .flatMap((part) => part.split(/(?<!\?\S*)[\s,]+(?![^]*@)|,?\s+(?![^]*@)/))
    .filter(Boolean);
}

/** Reads `host:port` or a full address. `auth` wins over a `user:password@` in the address. */
export function parseAddress(text: string, auth?: string): Address {
  const given = text.trim();
  const url = URL.parse(/^[a-z][a-z\d+.-]*:\/\//i.test(given) ? given : `http://${given}`);
  // An @ after the host is the rest of a password that held a slash.
  if (!url || !/^https?:$/.test(url.protocol) || (url.pathname + url.hash).includes("@")) {
    throw new InputError(
      /[@?]/.test(given)
        ? "The ComfyUI address is not valid. Write it like http://127.0.0.1:8188, and give " +
          "credentials apart from it (COMFY_AUTH) or percent-encode them."
        : `"${given}" is not a ComfyUI address. Write it like http://127.0.0.1:8188.`,
    );
  }
  const inline = url.username || url.password
    ? `${decode(url.username)}:${decode(url.password)}`
    : undefined;
  const credentials = auth?.trim() || inline;
  const authorization = credentials && toHeader(credentials);
  const secrets = [
    authorization?.replace(/^\S+ +/, ""),
    credentials?.match(/:(.+)/)?.[1],
    url.search.slice(1),
    ...url.searchParams.values(),
  ];
  return {
    url: url.origin + url.pathname.replace(/\/+$/, ""),
    query: url.searchParams,
    authorization,
    secrets: secrets.filter((secret): secret is string => !!secret && secret.length > 3),
  };
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function toHeader(credentials: string): string {
  if (/^(Bearer|Basic) +[ -~]+$/i.test(credentials)) return credentials;
  if (/^(?!(Bearer|Basic) ).*:.*$/i.test(credentials)) {
    return `Basic ${new TextEncoder().encode(credentials).toBase64()}`;
  }
  throw new InputError(
    'The ComfyUI credentials (COMFY_AUTH) must be "Bearer TOKEN", "Basic BASE64" or "user:password".',
  );
}
